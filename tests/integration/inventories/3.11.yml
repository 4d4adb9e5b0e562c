---
# In the shape of openshift-ansible 3.11: an Origin cluster on RPMs, reached through sudo.
OSEv3:
  vars:
    ansible_user: cloud-user
    ansible_become: "yes"
    openshift_deployment_type: origin
    openshift_release: 3.10
    openshift_node_groups:
      - {name: node-config-all, labels: [node-role.kubernetes.io/compute=true]}
  children:
    masters:
      hosts:
        control[1:3].lab.invalid:
    etcd:
      children:
        masters:
    nodes:
      hosts:
        control[1:3].lab.invalid: {openshift_node_group_name: node-config-master}
        compute1.lab.invalid: {openshift_node_group_name: node-config-compute}
