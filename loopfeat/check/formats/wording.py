"""What a finding says where there is no room to quote the source."""

from loopfeat.check.findings import Finding


def sentences(finding: Finding) -> list[str]:
    """The message, then the dependence and its remedy unless the message has them already."""
    said = [finding.message]
    if obstacle := finding.obstacle:
        if obstacle.message not in finding.message:
            title = "proven" if obstacle.proven else "could not be ruled out"
            said.append(f"{title}: {obstacle.message}")
        if obstacle.remedy and obstacle.remedy not in finding.message:
            said.append(f"help: {obstacle.remedy}")
    return said
