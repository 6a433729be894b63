"""The texts written for this project to train and test the question detector."""

from firsttrip import paths
from firsttrip.files.tables import read_table

Example = tuple[str, bool]


def written(split: str) -> list[Example]:
    rows = read_table(paths.DATA / "questions" / f"{split}.tsv", ["text", "yes_no_question"])
    return [(row["text"], row.choice("yes_no_question", ["true", "false"]) == "true") for row in rows]
