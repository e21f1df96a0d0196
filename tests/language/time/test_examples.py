"""Every rule's own examples."""

import pytest

from hereabouts.language.time.rules import RULES
from tests.language.time.phrases import read

EXAMPLES = {phrase: text for rule in RULES for phrase, text in rule.examples.items()}


@pytest.mark.parametrize(("phrase", "text"), EXAMPLES.items())
def test_a_rule_reads_its_examples(phrase, text):
    assert read(phrase).text == text
