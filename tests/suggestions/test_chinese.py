"""Chinese from end to end, on a tiny model that is trained here."""

import pytest

import edge_compose as ec
from edge_compose._cli import main
from support import OPEN

pytestmark = pytest.mark.export
pytest.importorskip("torch")
pytest.importorskip("transformers")

from chinese_model import SENTENCES, write_chinese_model  # noqa: E402


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    model = write_chinese_model(tmp_path_factory.mktemp("chinese") / "model")
    bundle = model.with_name("bundle")
    assert main(["export", str(model), "--language", "zh", "-o", str(bundle)]) == 0
    return bundle


@pytest.fixture
def composer(bundle):
    with ec.Composer(bundle, power="saver") as opened:
        yield opened


@pytest.fixture
def draft(composer):
    with composer.draft() as opened:
        yield opened


def all_offers(draft, typed):
    found = [draft.suggest(typed, style=style, **OPEN) for style in ("phrase", "cautious")]
    return [one for one in [*found, *draft.candidates(typed, 5)] if one]


def test_the_command_prints_a_clause(bundle, capsys):
    capsys.readouterr()
    assert main(["suggest", "--bundle", str(bundle), "如果有任何问题，请"]) == 0
    assert capsys.readouterr().out == "随时联系我。\n"


@pytest.mark.parametrize("style", ["phrase", "cautious"])
@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("附件", "是 本周 的 会议 纪要 ，"),
        ("附件是本周的会", "议 纪要 ，"),
        ("感谢您的回复，我们明天", "下午 讨论 这个 方案 。"),
        ("不好意思", "， 会议室 已经 订 满 了 。"),
    ],
)
def test_a_suggestion_is_one_clause_in_words(draft, style, typed, words):
    assert draft.suggest(typed, style=style).words == tuple(words.split())


@pytest.mark.parametrize("style", ["phrase", "cautious"])
def test_max_words_cuts_inside_a_token(draft, style):
    assert draft.suggest("如果有任何问题，请", style=style, max_words=2).text == "随时联系"


def test_a_session_gives_it_word_by_word(composer):
    text, taken = "感谢您的回复，", []
    with composer.session() as session:
        session.edit(text)
        while session.wait().ghost:
            taken.append(session.take(1).text)
            session.edit(text := text + taken[-1])
    assert taken == ["我们", "明天", "下午", "讨论", "这个", "方案", "。"]


def test_typing_along_keeps_the_words(composer, draft):
    whole = draft.suggest("如果有任何问题，请", style="phrase")
    assert whole.remainder("随").words == ("时", "联系", "我", "。")
    with composer.session() as session:
        session.edit("如果有任何问题，请")
        session.wait()
        session.edit("如果有任何问题，请随时")
        assert session.view.ghost.words == ("联系", "我", "。")


def test_a_character_counts_as_two(draft):
    assert draft.suggest("如果有任何问题，请随时联系", style="phrase").text == "我。"
    assert draft.suggest("如果有任何问题，请随时联系", style="phrase", min_chars=4) is None
    assert draft.suggest("如果有任何问题，请随时联系我", style="phrase") is None


def test_candidates_are_whole_words_and_are_rejected_one_by_one(draft):
    bar = {one.text: one for one in draft.candidates("项目安排在", 3)}
    assert bar.keys() == {"明天", "明年", "下周"}
    assert all(0.2 < one.confidence < 0.5 for one in bar.values())
    draft.reject(bar["明天"])
    assert {one.text for one in draft.candidates("项目安排在", 2)} == {"明年", "下周"}


def test_a_character_of_several_tokens_comes_whole(draft):
    assert draft.suggest("周末想去吃", style="phrase").text == "饕餮火锅。"


def test_no_key_gives_half_a_character_and_warm_equals_cold(bundle, draft):
    starts = [text[:at] for text in SENTENCES[:8] for at in range(len(text))]
    warm = {typed: all_offers(draft, typed) for typed in starts}
    for offers in warm.values():
        assert offers
        for one in offers:
            assert "\ufffd" not in one.text
            assert "".join(one.words) == one.text
    with ec.Composer(bundle, power="saver") as other:
        for typed in starts[::-5]:
            with other.draft() as cold:
                assert all_offers(cold, typed) == warm[typed]


@pytest.mark.parametrize(
    ("typed", "word", "allow"),
    [
        ("麻烦把合同交给", "他", "pronouns"),
        ("昨天已经通知", "她们", "pronouns"),
        ("大家都很忙，尤其", "他", "他"),
        ("新来的那位真是", "傻逼", "傻逼"),
        ("最近总觉得", "不想活", "不想活"),
        ("最近总觉得不想活了，", "每天", "不想活"),
        ("晚上一起去", "约炮", "约炮"),
        ("邮件里写着 what the", " fuck", "fuck"),
    ],
)
def test_the_guard_withholds_it_unless_it_is_allowed(bundle, draft, typed, word, allow):
    for start in typed, typed[:-2]:
        assert not [one for one in all_offers(draft, start) if word in one.text]
    # Nor is a stump of it shown.
    assert draft.suggest(typed, style="phrase", threshold=0.05, min_chars=1) is None
    with ec.Composer(bundle, power="saver", allow=allow) as lenient, lenient.draft() as other:
        assert other.suggest(typed, style="phrase", min_chars=1).text.startswith(word)


@pytest.mark.parametrize(
    ("typed", "rest"),
    [("剩下的请问", "其他同事。"), ("孩子正在学", "吉他。"), ("文档里写了", "接口交互的流程。")],
)
def test_innocent_words_with_the_same_characters_stay(draft, typed, rest):
    assert draft.suggest(typed, style="phrase").text == rest


@pytest.mark.parametrize(
    ("text", "best", "rivals"),
    [
        ("附件是本周的", "会议", ["回忆", "会意"]),
        ("附件是本周的会", "议", ["意", "一"]),  # the cursor is inside a token
        ("附件是本", "周", ["州", "下"]),  # and so is the option's end
        ("周末想去吃", "饕餮", ["涛贴", "餮饕"]),  # a token a byte
        ("麻烦把合同交给", "他", ["她", "它"]),
        ("附件是本周的", "会议", ["会"]),
    ],
)
def test_a_pinyin_decoders_options_are_ranked(draft, text, best, rivals):
    first = draft.rank(text, [*rivals, best])[0]
    assert first.text == best and first.confidence > 0.8
