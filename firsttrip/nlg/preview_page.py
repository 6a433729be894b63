"""The preview as one page, with search."""

from collections import defaultdict
from html import escape

from firsttrip.nlg.preview import Preview, Section

_STYLE = """
body { font: 16px/1.45 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem; color: #1c2430 }
h3 { font: 600 1rem ui-monospace, monospace; margin: 2rem 0 .3rem } p { margin: .3rem 0 }
table { border-collapse: collapse; width: 100% } .approved { background: #eef6ee; padding: .3rem .6rem }
th, td { text-align: left; padding: .3rem .6rem; border-bottom: 1px solid #dde2e8; vertical-align: top }
td:first-child { width: 55% } td + td { color: #505b6b; font-size: .85rem }
.struck td:first-child { text-decoration: line-through }
.bar { position: sticky; top: 0; background: #fff; padding: .6rem 0 }
input { font: inherit; width: 60%; padding: .3rem }
.line { max-width: 34rem; width: fit-content; padding: .3rem .7rem; border-radius: .8rem; background: #eef1f5 }
.driver { margin-left: auto; background: #d9ecff } details { max-width: 44rem; margin: .5rem 0 }
"""
_SCRIPT = """
const search = document.getElementById("search");
search.addEventListener("input", () => {
  const wanted = search.value.toLowerCase().replaceAll("\\u2019", "'").split(/\\s+/);
  const holds = (node) => wanted.every((word) => node.textContent.toLowerCase().includes(word));
  let shown = 0;
  for (const section of document.querySelectorAll("section")) {
    const named = holds(section.querySelector("h3"));
    const rows = [...section.querySelectorAll("tbody tr")];
    for (const row of rows) row.hidden = !named && !holds(row);
    section.hidden = !named && !holds(section.querySelector(".approved")) && rows.every((row) => row.hidden);
    shown += !section.hidden;
  }
  document.getElementById("found").textContent = shown === 1 ? "1 response" : `${shown} responses`;
});
"""
_ABOUT = (
    "A text is made of one or more of these responses, each in its approved words or in a wording listed under it. "
    "Names and lists of steps stand as {placeholders}. To strike a wording or pin your own, edit wordings.yml."
)
_ONLY_EXAMPLES = (
    "This generator is in the first format, whose wordings cannot all be listed. These are examples. "
    "Tune it again with firsttrip train generator for a whole list."
)


def render(preview: Preview) -> str:
    samples = "".join(
        f"<details{' open' if not at else ''}><summary>{escape(level)}</summary>"
        + "".join(f'<p class="line{" driver" * line.by_driver}">{_text(line.text)}</p>' for line in lines)
        + "</details>"
        for at, (level, lines) in enumerate(preview.samples.items())
    )
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Replies for sign-off</title>'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<style>{_STYLE}</style><main><h1>Replies for sign-off</h1>"
        f"<p>{_ABOUT if preview.is_whole else _ONLY_EXAMPLES}</p>"
        f"<h2>A conversation with a simulated driver, at each level</h2>{samples}<h2>Every wording</h2>"
        '<div class="bar"><label>Search <input id="search" type="search"></label> '
        '<span id="found" role="status"></span>'
        f"</div>{''.join(map(_section, preview.sections))}</main><script>{_SCRIPT}</script></html>"
    )


def _section(section: Section) -> str:
    uses: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in section.rows:
        uses[row.text, row.status][row.level].append(row.moment)
    rows = "".join(
        f'<tr class="{status}"><td>{_text(text)}</td><td>'
        + "<br>".join(f"{', '.join(moments)} ({escape(level)})" for level, moments in levels.items())
        + f"</td><td>{status}</td></tr>"
        for (text, status), levels in uses.items()
    )
    table = f"<table><thead><tr><th>Wording</th><th>When</th><th>Status</th></tr></thead><tbody>{rows}</tbody></table>"
    note = "<p><em>Never reworded.</em></p>" if not section.is_reworded else ""
    heading = f'<h3>{escape(section.title)}</h3><p class="approved">{_text(section.approved)}</p>'
    return f"<section>{heading}{table if rows else note}</section>\n"


def _text(text: str) -> str:
    return escape(text, quote=False)
