"""The conformance runner: builds subjects, boots guests and grades probes."""
