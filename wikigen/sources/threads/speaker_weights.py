"""Whose words in a thread count, and how much."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from msgspec.structs import replace

from wikigen.connectors.threads import POST, Message
from wikigen.reasons.passages import opening
from wikigen.sources.threads.digests import Digest
from wikigen.sources.threads.remarks import Remark

_MOST_REASONS = 6  # kept from a thread's conversation; inline review comments do not count towards this
_MOST_ACCOUNTS = 3  # messages without a detected reason that are kept from a thread that led to a change
_OUTSIDER = 0.75
_INLINE = 0.9
_UNSETTLED = 0.85
_LEAST_STRENGTH = 0.35  # in a thread that led to no change, a weaker remark does not count as a reason
_SETTLES = 0.3  # the comment that settles a thread has its strength moved this share of the way to 1
_VERDICT = 0.6  # the strength of a settling comment in which no wording such as "because" is found
_VERDICT_LENGTH = 40  # bytes
_CLOSING_WORDS = 3600  # seconds after a thread is closed in which its verdict may still be written

_REFUSES = re.compile(
    r"(?i)\b(?:closing (?:this|as|because|since|in fav)|closing[,.:]|withdrawing|abandoning|declining"
    r"|won'?t ?fix|out of scope|not planned|by design|decided (?:against|not)|we (?:won't|will not)"
    r"|(?:not going|don't want|do not want|no plans) to (?:add|support|merge|take|do|accept|implement))"
    r"|不采用|不考虑|不打算"
)


@dataclass(frozen=True)
class SpeakerWeights:
    is_insider: Callable[[Message], bool]
    knows_insiders: bool  # an export may not say who they are

    def weighted(self, item: Digest, rejected: bool, joined: bool) -> list[Remark]:
        """The remarks to keep, in order and reweighted. `joined` is whether the thread led to a change."""
        settling = self._settling(item, rejected)
        weighed = [
            self._weighed(remark, item, remark is settling, rejected, joined) for remark in item.remarks
        ]
        talk = [index for index, remark in enumerate(weighed) if not remark.message.anchor]
        reasons = sorted((i for i in talk if weighed[i].reason), key=lambda i: -weighed[i].strength)
        accounts = [i for i in talk if i and not weighed[i].reason and joined]
        accounts.sort(key=lambda i: (not self.is_insider(weighed[i].message), -len(weighed[i].message.text)))
        chosen = {0, *reasons[:_MOST_REASONS], *accounts[:_MOST_ACCOUNTS]}
        return [
            remark
            for index, remark in enumerate(weighed)
            if index in chosen or item.remarks[index] is settling or (remark.message.anchor and remark.reason)
        ]

    def _settling(self, item: Digest, rejected: bool) -> Remark | None:
        """The chosen answer, or the last word before the thread was closed: a maintainer's, if one spoke."""
        thread = item.thread
        replies = [r for r in item.remarks if r.message.id != POST and not r.message.anchor]
        if answer := next((remark for remark in replies if remark.message.answer), None):
            return answer
        has_ended = thread.kind == "chat" or thread.state in ("closed", "rejected")
        if not has_ended or (thread.kind == "pull_request" and not rejected):
            return None
        in_time = [
            r for r in replies if not thread.closed or r.message.time <= thread.closed + _CLOSING_WORDS
        ]
        others = [remark for remark in replies if not _is_proposer(remark, item)]
        ranks = [[r for r in group if self.is_insider(r.message)] for group in (in_time, replies)]
        if rejected:  # GitHub does not mark the private members of an organisation
            ranks += [
                [r for r in others if _REFUSES.search(r.message.text)],
                [r for r in item.remarks if _is_proposer(r, item) and _REFUSES.search(r.message.text)],
                [
                    r
                    for r in replies
                    if thread.closed and abs(r.message.time - thread.closed) <= _CLOSING_WORDS
                ],
                [] if self.knows_insiders else others,
            ]
        speakers = next(filter(None, ranks), [])
        # "Closing, as discussed" points to the reason; it is not one.
        return next((r for r in reversed(speakers) if r.reason), speakers[-1] if speakers else None)

    def _weighed(self, remark: Remark, item: Digest, settles: bool, rejected: bool, joined: bool) -> Remark:
        message, reason, strength = remark.message, remark.reason, remark.strength
        if settles:
            is_verdict = (rejected or message.answer) and len(message.text.encode()) >= _VERDICT_LENGTH
            if not reason and is_verdict and not (passage := opening(message.text)).endswith(("?", "？")):
                reason, strength = passage, _VERDICT
            gain = (1 - strength) * _SETTLES if strength >= _VERDICT else 0.0
            return replace(remark, reason=reason, strength=round(strength + gain, 3))
        is_outsider = self.knows_insiders and item.thread.kind != "chat" and not self.is_insider(message)
        is_proposer = _is_proposer(remark, item) or message.id == POST
        is_pending = item.thread.kind == "pull_request" and item.thread.state == "open"
        # The case for a proposal that was not taken up explains nothing about the code.
        if ((rejected or is_pending) and is_proposer) or (rejected and is_outsider):
            return Remark(message)
        if is_outsider and not (joined and is_proposer and item.thread.kind == "pull_request"):
            strength *= _OUTSIDER if joined else _OUTSIDER**2
        if item.thread.state == "open" and not joined:
            strength *= _UNSETTLED
        if strength < _LEAST_STRENGTH and not joined:
            return Remark(message)
        return replace(remark, strength=round(strength * (_INLINE if message.anchor else 1), 3))


def _is_proposer(remark: Remark, item: Digest) -> bool:
    return bool(item.author) and remark.message.author == item.author
