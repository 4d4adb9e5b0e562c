"""Which rule has the cause, where an operator reports a fault of the configuration itself."""

import re

from ...base.conditions import Condition

MONITORING = ("monitoring_config", "monitoring_reserved_label", "monitoring_prometheus_adapter")
# The operator, its reason, a part of its message, and the rules.
REPORTS = (
    ("monitoring", "(UserWorkload)?InvalidConfiguration", "", MONITORING),
    (".*", "UnsupportedConfigOverrides_UnsupportedConfigOverridesSet", "", ("unsupported_overrides:{}",)),
    ("kube-apiserver", "CertRotationTime_CertRotationBaseOverridden", "", ("cert_rotation_override",)),
    (".*", "(ManagementState_)?Unmanaged", "", ("operator_unmanaged:{}",)),
    ("dns", "DNSNotUpgradeable|OperatorUnmanaged", "Unmanaged", ("operator_unmanaged:dns",)),
    ("ingress", "IngressControllersNotUpgradeable", "service has been modified", ("router_service_edited",)),
    ("ingress", "IngressControllersNotUpgradeable", "certificate in secret", ("ingress_certificate",)),
    ("image-registry", "ImageRegistryCertificatesController.*", "not found", ("trusted_ca:images",)),
    ("network", "InvalidProxyConfig|TrustBundleValidationFailure", "(?i)configmap|trusted ?ca", ("trusted_ca:proxy",)),
    ("authentication", ".*", "certificate has expired", ("oauth_certificate",)),
)


def causes(operator: str, condition: Condition) -> tuple[str, ...]:
    """As `symptom_of`. Empty unless each of the reasons that it gives is accounted for."""
    by_reason = [
        [
            entry.format(operator)
            for name, pattern, words, entries in REPORTS
            if re.fullmatch(name, operator) and re.fullmatch(pattern, reason) and re.search(words, condition.message)
            for entry in entries
        ]
        for reason in condition.reason.split("::")
    ]
    return tuple(dict.fromkeys(entry for entries in by_reason for entry in entries)) if all(by_reason) else ()
