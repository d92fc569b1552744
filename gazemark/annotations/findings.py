from gazemark.annotations.models import NORMAL
from gazemark.platform.models import Project
from gazemark.speech.models import SpeechSettings


def named_finding(text: str, project: Project) -> tuple[str, str]:
    """The vocabulary's name and code, so that "Tumor" and its synonyms do not become several classes."""
    wanted = " ".join(text.split()).casefold()
    if wanted == NORMAL:
        return NORMAL, ""
    for finding in SpeechSettings.objects.of(project).options.vocabulary.findings:
        if wanted in (name.casefold() for name in (finding.name, *finding.synonyms)):
            return finding.name, finding.code
    return " ".join(text.split()), ""
