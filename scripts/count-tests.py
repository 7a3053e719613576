#!/usr/bin/env python3
"""Print `N passed, N failed` for a run of `meson test`. Arguments: its JUnit report and its exit status.

Meson's own summary counts executables; the report has each GoogleTest and TAP case.
"""

import sys
from xml.etree import ElementTree


def main(report: str, status: str) -> None:
    outcomes = [{child.tag for child in case} for case in ElementTree.parse(report).iter("testcase")]
    failed = sum(1 for tags in outcomes if tags & {"failure", "error"})
    passed = sum(1 for tags in outcomes if not tags & {"failure", "error", "skipped"})
    # An executable that crashes between cases leaves no failed case in the report.
    print(f"{passed} passed, {failed or int(status != '0')} failed")


if __name__ == "__main__":
    main(*sys.argv[1:])
