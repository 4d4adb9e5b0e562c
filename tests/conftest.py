def pytest_terminal_summary(terminalreporter):
    properties = (pair for report in terminalreporter.stats.get("passed", ()) for pair in report.user_properties)
    totals = {}
    for name, number in properties:
        totals[name] = totals.get(name, 0) + number
    for name, number in totals.items():
        terminalreporter.write_line(f"{number} {name} passed")
