from dataclasses import replace

from firsttrip.nlg.preview import render
from firsttrip.project.project import Project


def test_the_page_shows_every_level_and_keeps_markup_as_text(generator):
    project = Project.load()
    variations = {
        "utter_a": [{"text": "Send <b>it</b> to {company}."}],
        "utter_b": [{"text": "Read this.", "metadata": {"reword": False}}],
    }
    page = render(replace(project, responses=replace(project.responses, variations=variations)), generator)
    assert page.count("&lt;b&gt;it&lt;/b&gt; to Juniper Rides") == 1 + 10
    assert "<b>" not in page
    assert page.count("Read this.") == 1
