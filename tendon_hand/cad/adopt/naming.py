"""Names for fingers and drives, which must be valid in a ROS topic."""

import re
import unicodedata
from collections import Counter

from tendon_hand.cad.adopt.closing import Digit
from tendon_hand.cad.adopt.source import SourceModel
from tendon_hand.cad.adopt.tree import Tree
from tendon_hand.names import unused

_FINGERS = ("thumb", "index", "middle", "ring", "pinky", "pinkie", "little")
_INITIALS = {"th": "thumb", "ff": "index", "if": "index", "mf": "middle", "rf": "ring", "lf": "little", "pf": "pinky"}
# Words for a part of any finger, which name no finger.
_GENERIC = re.compile(
    "joint|link|cord|cable|tendon|body|part|finger|digit|knuckle|hinge|slider?|seg(ment)?|phalan.*|base|tip|pad"
    "|prox(imal)?|med(ial)?|mid|intermediate|dist(al)?|inner|outer|[mp]c?p|[pd]?ip|cmc|fle?x(ion|or)?|ext(ensor)?"
    "|driver|crank|rocker|coupler|follower|spring|motor|actuator|split|."
)


def name_fingers(digits: list[Digit], tree: Tree, source: SourceModel) -> None:
    """Call each by the word that its joints, links or cords share, and the others' do not."""
    model = tree.model
    hints = [
        [
            [tree.names[joint] for joint in digit.knuckles if tree.names[joint] not in source.unnamed_joints]
            for digit in digits
        ],
        [[tree.cords[cord] for cord in digit.closers] for digit in digits],
        [[model.body(model.jnt_bodyid[joint]).name for joint in digit.knuckles] for digit in digits],
    ]
    if source.is_draft:  # the user named the finger in its sites
        hints = [[[re.sub("^tendon_flex_", "", name) for name in names] for names in hints[1]]]
    taken: set[str] = set()
    for at, digit in enumerate(digits):
        words = [word for hint in hints for word in _own_words(hint, at)]
        initials = [_INITIALS[word.rstrip("j")] for word in words if word.rstrip("j") in _INITIALS]
        numbered = [
            word
            for word in words
            if re.fullmatch(r"[a-z]+\d+", word) and word.rstrip("0123456789") in ("finger", "digit", "f")
        ]
        plain = [word for word in words if word.isalpha() and not _GENERIC.fullmatch(word)]
        name = [*(word for word in words if word in _FINGERS), *initials, *numbered, *plain, f"finger{at + 1}"][0]
        digit.name = unused(topic_name(hints[0][at][0]) if source.is_draft else name, taken)


def name_joints(digits: list[Digit], tree: Tree, source: SourceModel) -> None:
    """Knuckles with no name become `<finger>_1` and so on, by which a client can tell whose they are."""
    taken = set(tree.names)
    named = []
    for digit in digits:
        for number, joint in enumerate(digit.knuckles, start=1):
            if tree.names[joint] in source.unnamed_joints:
                named.append(unused(f"{digit.name}_{number}", taken))
                source.joint(tree.names[joint]).set("name", named[-1])
                tree.names[joint] = named[-1]
    source.note("Joints that had no name", named)


def topic_name(text: str) -> str:
    words = re.findall("[A-Za-z0-9]+", unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode())
    name = "_".join(words)
    return name if name[:1].isalpha() else f"finger{name}"


def _own_words(names: list[list[str]], at: int) -> list[str]:
    """The words in most of one finger's names, and in few of any other's."""
    shares = [
        {word: count / len(each) for word, count in Counter(word for name in each for word in _words(name)).items()}
        for each in names
    ]
    others = shares[:at] + shares[at + 1 :]
    return [
        word
        for word, share in shares[at].items()
        # "middle" is also a phalanx.
        if (share > 0.5 or (word in _FINGERS and word != "middle"))
        and share - max((each.get(word, 0) for each in others), default=0) > 0.3
    ]


def _words(name: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()
    numbered = ["".join(pair) for pair in re.findall(r"([a-z]+)[ _]?(\d+)", spaced)]
    return list(dict.fromkeys([*re.findall("[a-z]+", spaced), *numbered]))
