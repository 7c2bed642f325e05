"""The reason in one message."""

import pytest

from wikigen.connectors.threads import Message
from wikigen.sources.threads.remarks import post_remark, reply_remark

REASON = "We wait 55 seconds because the gateway drops idle connections after a minute."


@pytest.mark.parametrize("paragraphs_before", [0, 284, 600])
def test_a_long_message_keeps_its_reason_and_shows_where_it_is_cut(paragraphs_before):
    filler, message = "Here is another table row.\n\n", Message("1", "comments")
    text = filler * paragraphs_before + f"{REASON}\n\n" + filler * 400
    for remark in (post_remark(message, text, "Payments hang", False), reply_remark(message, text, None)):
        assert REASON in remark.reason and remark.reason in remark.message.text
        assert len(remark.message.text) < 9000 and remark.message.text.endswith("[…]")
