"""What models put around their words: thinking, Markdown, LaTeX, tags and special tokens."""

import re

ANSWER_TAG = r"(?:answer|final[_ ]?answer|final|move|action)"
BOX_COMMAND = r"\\(?:boxed|fbox)"

_THINKING_TAG = r"(?:think|thinking|thought|reasoning)"
_THINKING = re.compile(
    # A clue, or any other text in JSON, may hold a tag.
    r"""(?P<spoken>"(?:text|reasoning|notepad)"\s*:\s*"(?:[^"\\\n]|\\.)*+"(?=\s*[,}]))"""
    rf"|(?P<end></{_THINKING_TAG}>|(?-i:\[/THINK\])|<\|channel\|>final<\|message\|>|<\|end_of_thought\|>)"
    rf"|^[ \t]*+(?:<{_THINKING_TAG}>|(?-i:\[THINK\])|<\|channel\|>analysis|<\|begin_of_thought\|>)",
    re.IGNORECASE | re.MULTILINE,
)

_TAGS_AND_TOKENS = re.compile(
    rf"</?(?:{ANSWER_TAG}|b|i|em|strong|code|p|s(?=>$))>|(?-i:\[/?ANSWER\])|<\|\w+\|>|<end_of_turn>",
    re.IGNORECASE,
)
_FENCE_OR_RULE = re.compile(r"(?:`{3,}|~{3,})[\w-]*|[-=*_`$\"' ]*|\\[\[\]()]")
_LINE_MARKS = re.compile(r"^(?:#{1,6}\s+|>\s*|[-*+\u2022]\s+)+")
_LATEX_SPACE = re.compile(r"\\[ ,;:]|\\q?quad\b|\\displaystyle\b")
# Each pattern's group is the text inside one pair of marks.
_PAIRS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{BOX_COMMAND}|\\(?:text(?:bf|it|tt|rm|sf)?|math(?:bf|it|tt|rm|sf)|mbox|emph))\s*\{{([^{{}}]*)\}}",
        r"\\[(\[]([^\\]*)\\[)\]]",
        r"^\$++([^$]+)\$++(?=[.!]?$)",
        r"(?<![\w$])\$++(?=\S)([^$]+)(?<=\S)\$++(?!\w)",  # not the two signs of "$5 or $6"
        r"(?<!`)`++([^`]+)`++",
        r"(?<![\w*])\*++(?=\S)([^*]+)(?<=\S)\*++(?!\w)",
        r"(?<!\w)_++(?=\S)([^_]+)(?<=\S)_++(?!\w)",
    )
]
_QUOTED = re.compile(r"""["\u201c]([^"\u201c\u201d]+)["\u201d]\.?|['\u2018]([^'\u2018\u2019]+)['\u2019]\.?""")
_MOST_LAYERS = 8
_LEFT_OVER = re.compile(r"""</?[a-z][\w:-]*>|<\||\|>|\\[a-z]+\{|```|\{\s*["']""", re.IGNORECASE)


def final_answer(reply: str) -> str:
    """A reply without the model's thinking: what follows the last such block, up to one left open."""
    start, end = _span_of_answer(reply)
    return reply[start:end].strip()


def thinking(reply: str) -> str:
    """Returns what `final_answer` leaves out of a reply, without the tags."""
    start, end = _span_of_answer(reply)
    untagged = _THINKING.sub(lambda mark: mark["spoken"] or "\n", reply[:start] + reply[end:])
    return untagged.strip().removeprefix("<|message|>")


def _span_of_answer(reply: str) -> tuple[int, int]:
    start = 0
    end = len(reply)
    for mark in _THINKING.finditer(reply):
        if mark["end"]:  # some servers put the opening tag in the prompt
            start = mark.end()
            end = len(reply)
        elif not mark["spoken"]:
            end = min(end, mark.start())
    return start, end


def plain(line: str) -> str:
    """Returns a line without its markup. A line that holds only markup, such as a fence, becomes empty."""
    line = _TAGS_AND_TOKENS.sub("", line).strip()
    if _FENCE_OR_RULE.fullmatch(line):
        return ""
    line = _LATEX_SPACE.sub(" ", line)
    for _ in range(_MOST_LAYERS):
        wrapped = line
        for pair in _PAIRS:
            line = pair.sub(r"\1", line)
        line = unquoted(_LINE_MARKS.sub("", line.strip()))
        if line == wrapped:
            break
    return line


def unquoted(text: str) -> str:
    """Removes the quotation marks from a text that is one quotation."""
    quotation = _QUOTED.fullmatch(text)
    return (quotation[1] or quotation[2]).strip() if quotation else text


def has_markup(text: str) -> bool:
    """Whether a text holds a tag, a token, a LaTeX command, a fence or JSON."""
    return bool(_LEFT_OVER.search(text))
