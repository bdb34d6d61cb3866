"""What `.check` returns: a verdict that shows itself as text, or in a cell."""

from dataclasses import dataclass
from html import escape

from chalkstep.checking.verdict import Verdict
from chalkstep.exports.printable import as_html
from chalkstep.vocabulary.plain_text import as_text

from ..web.files import read
from .cell import NO_MATHJAX


@dataclass(frozen=True, repr=False)
class Check(Verdict):
    """A verdict that is true if all the states agree.

    `result` is "agrees", "departs", "too_few" or "too_many".
    """

    def __repr__(self) -> str:
        parts = ["\n".join([self.summary, *self.remarks])]
        if self.table:
            parts.append(as_text(self.table))
        if self.sentence:
            working = filter(None, map(as_text, self.working))
            parts.append("\n".join([f"Step {self.step:,}: {self.sentence}", *working]))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        remarks = "".join(f"<p>{escape(remark)}</p>" for remark in self.remarks)
        sides = [as_html(self.table)] if self.table else []
        if self.sentence:
            sentence = f"<p><strong>Step {self.step:,}.</strong> {escape(self.sentence)}</p>"
            sides.append(sentence + "".join(map(as_html, self.working)))
        return (
            f"<style>{read('notebook/check.css')}</style>"
            f'<div class="chalkstep-check {NO_MATHJAX}" data-result="{self.result}">'
            f"<p><strong>{escape(self.summary)}</strong></p><div>{remarks}</div>"
            f"<div>{''.join(f'<div>{side}</div>' for side in sides)}</div></div>"
        )
