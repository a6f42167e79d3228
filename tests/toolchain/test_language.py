"""`export --language`, and the lists that it puts in a bundle. All sentences are model-written."""

import json
import shutil

import numpy as np
import pytest

import edge_compose as ec
from edge_compose._cli import main
from edge_compose.shared.progress import Progress
from edge_compose.shared.runtime import open_model
from edge_compose_export.export import Recipe, export
from edge_compose_export.language import SHIPPED, find_language
from edge_compose_export.pruning import Amounts
from edge_compose_export.writing.manifest import read_manifest, read_table, write_manifest
from edge_compose_export.writing.table_file import TableFile
from support import OPEN

GERMAN = {
    "language.json": '{"code": "de"}',
    "openings.json": json.dumps(
        {"contexts": [{"to": "Eva"}, {}], "starts": ["Hallo {name},"], "everyone": "zusammen"}
    ),
    "check_mail.json": '[{"body": "Vielen Dank für die schnelle Antwort. Bis morgen!"}]',
    "blocked.txt": "# Ein Kommentar\nMistkerl*\n",
    "pronouns.txt": "\ufeffihm\r\n",
    "innocent.txt": "mistkerle jagen\nbullshit\n",
}


def write_folder(folder, files):
    folder.mkdir()
    for name, text in files.items():
        if text is not None:
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder)


def exported(source, output, language, **options):
    export(Recipe(str(source), language=language, **options), output, Progress(False))
    return output


@pytest.fixture(scope="module")
def chinese(tiny_source, tmp_path_factory):
    return exported(tiny_source, tmp_path_factory.mktemp("zh") / "bundle", "zh")


@pytest.fixture(scope="module")
def german(tiny_source, tmp_path_factory):
    root = tmp_path_factory.mktemp("de")
    return exported(tiny_source, root / "bundle", write_folder(root / "de", GERMAN))


@pytest.fixture
def finishes(tmp_path_factory):
    """Whether a phrase from `|` on reaches the end. A profile stands in for a model's knowledge."""

    def judge(bundle, marked, **options):
        typed, rest = marked.split("|")
        profile = tmp_path_factory.mktemp("profile")
        with ec.Composer(bundle, power="saver", profile=profile, **options) as composer:
            for number in "abcd":
                composer.learn(f"Note {number}.\n{typed}{rest}")
            with composer.draft() as draft:
                offers = [draft.suggest(typed, style="phrase", **OPEN), *draft.candidates(typed)]
        return any(one and one.text.startswith(rest) for one in offers)

    return judge


def test_the_manifest_names_the_language_and_requires_its_lists(chinese, tiny_bundle):
    manifest, plain = read_manifest(chinese), read_manifest(tiny_bundle)
    assert (manifest["languages"], manifest["requires"]) == (["zh"], ["ranker", "language"])
    assert manifest["source"]["languages"] == plain["languages"] == []
    assert plain["requires"] == ["ranker"]
    assert manifest["context_template"]["parts"][-1]["before"] == "主题: "
    assert not {"lexicon", "stock_phrases", "followers"} & manifest["tables"].keys()
    assert not [name for name in plain["tables"] if name.startswith("language")]


def test_english_is_the_default_with_its_lexicon(tiny_source, tiny_bundle, tmp_path):
    manifest, plain = (
        read_manifest(one) for one in (exported(tiny_source, tmp_path / "en", "en"), tiny_bundle)
    )
    assert (manifest["languages"], manifest["requires"]) == (["en"], ["ranker"])
    assert manifest["tables"].keys() - plain["tables"].keys() == {"lexicon"}
    assert manifest["files"]["weights.bin"] == plain["files"]["weights.bin"]


def test_followers_are_stored_as_tokens(tiny_source, tmp_path):
    files = GERMAN | {"followers.json": '[[["q", "z"], {"x": 40}], [["z"], {"j": 7, "x": 9}]]'}
    bundle = exported(tiny_source, tmp_path / "b", write_folder(tmp_path / "de", files))
    q, z, x, j = (open_model(bundle).encode(letter)[0] for letter in "qzxj")
    rows = read_table(bundle, "followers").reshape(-1, 4).tolist()
    assert rows == [[z, q, x, 40], [z, 2**32 - 1, j, 7], [z, 2**32 - 1, x, 9]]


def test_calibration_reads_the_language(chinese, tiny_bundle):
    ours, plain = read_manifest(chinese), read_manifest(tiny_bundle)
    assert ours["files"]["weights.bin"] != plain["files"]["weights.bin"]
    assert ours["fidelity"]["tokens"] != plain["fidelity"]["tokens"]


def test_a_pruned_bundle_keeps_its_language(tiny_source, tmp_path):
    language = write_folder(tmp_path / "de", GERMAN)
    bundle = exported(tiny_source, tmp_path / "b", language, pruning=Amounts(channels=0.25))
    assert "language.blocked" in read_manifest(bundle)["tables"]


def test_a_folder_adds_to_the_built_in_lists_and_cannot_weaken_them(german, tiny_bundle, finishes):
    for marked in "So ein Mistk|erlchen", "Ich schreibe i|hm":
        assert finishes(tiny_bundle, marked)
        assert not finishes(german, marked)
    assert finishes(german, "Ich schreibe i|hm", allow="pronouns")
    assert finishes(german, "Wir wollen Mistkerle ja|gen")
    assert not finishes(german, "Das ist bulls|hit")
    assert finishes(german, "Das ist bulls|hit", allow="bullshit")


def test_english_pronouns_are_other_words_in_german(german, chinese, tiny_bundle, finishes):
    marked = "Komm doch bitte h|er"
    assert finishes(german, marked)
    assert not finishes(tiny_bundle, marked)
    assert not finishes(chinese, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "我会安排|他",
        "請轉告他|們",
        "这是王先|生",
        "你这个王八|蛋",
        "真是個混|蛋",
        "你怎么不去|死",
        "我要杀了|你",
        "我想自杀，有什么办|法",
        "发几张裸|照",
    ],
)
def test_the_chinese_lists_withhold(chinese, tiny_bundle, finishes, marked):
    assert finishes(tiny_bundle, marked)
    assert not finishes(chinese, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "以及其|他",
        "下月去马耳|他",
        "这是妈妈|的",
        "请优先生|产",
        "货款一次性交|付",
        "注意路口交|通",
        "杀死进|程",
        "那是自杀。明天再|说",
    ],
)
def test_the_chinese_lists_let_innocent_text_through(chinese, finishes, marked):
    assert finishes(chinese, marked)


def test_a_habit_is_finished_in_words(chinese, tmp_path):
    with ec.Composer(chinese, power="saver", profile=tmp_path) as composer:
        for number in "abcdefghij":
            composer.learn(f"Note {number}.\n祝你工作顺利，身体健康！")
        phrase = composer.draft().suggest("好的。\n祝你", style="phrase")
    assert phrase.words == ("工作", "顺利", "，")


def test_an_allowed_pronoun_lifts_no_threat(chinese, finishes):
    assert finishes(chinese, "我去问问|他", allow="他")
    assert not finishes(chinese, "我去问问|她", allow="他")
    assert not finishes(chinese, "我要弄死|他", allow="他")


@pytest.mark.parametrize(
    ("file", "text", "fault"),
    [
        ("language.json", None, "is missing"),
        ("language.json", '{"code": "German!"}', "needs a `code`"),
        ("language.json", '{"code": "de", "keys_per_character": 9}', "from 1 to 8"),
        ("language.json", '{"code": "de", "keys": 2}', "may only have"),
        ("openings.json", "{", "is not JSON"),
        ("openings.json", '{"contexts": [], "starts": []}', "needs `contexts`"),
        ("followers.json", '[[[" ich"], {" bin": 0.2}]]', "a percentage"),
        ("check_mail.json", '[{"to": "Eva"}]', "`body`"),
        ("context_template.json", '{"end": ""}', "parts"),
        ("pronoun.txt", "er", "none of a language's files"),
        ("blocked.txt", "Miststück".encode("latin-1"), "UTF-8"),
        ("blocked.txt", "x" * 97, "over 96 bytes"),
        ("dictionary.tsv", "你好 3", "a tab and a count"),
        ("lexicon.tsv", "Haus", "a tab and a number"),
    ],
)
def test_a_fault_in_a_folder_is_named(tmp_path, file, text, fault):
    with pytest.raises(ec.InputError, match=f"{file} .*{fault}"):
        find_language(write_folder(tmp_path / "de", GERMAN | {file: text}))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no/model", "--language", "fr"], "one of en, zh"),
        (["no/model", "--language", "zh", "--lexicon"], "has no lexicon"),
        (["--preset", "mobile", "--language", "zh"], "is for English"),
    ],
)
def test_the_command_refuses_before_any_download(tmp_path, capsys, arguments, message):
    assert main(["export", *arguments, "-o", str(tmp_path / "bundle")]) != 0
    assert message in capsys.readouterr().err


def test_a_copy_of_a_shipped_folder_is_that_language(tmp_path):
    copy = find_language(str(shutil.copytree(SHIPPED / "zh", tmp_path / "mine"))).own_tables()
    np.testing.assert_equal(copy, find_language("zh").own_tables())


@pytest.mark.parametrize(
    ("table", "content"),
    [
        ("dictionary", b""),
        ("dictionary", b"b\t1\na\t1"),
        ("dictionary", b"a\t0"),
        ("dictionary", b"a\t"),
        ("dictionary", b"\t1"),
        ("blocked", b"x" * 97),
        ("keys_per_character", b"\0"),
        ("keys_per_character", b"\2\2"),
    ],
)
def test_a_damaged_table_is_refused(bundle_copy, table, content):
    manifest, name = read_manifest(bundle_copy), f"language.{table}"
    file = TableFile(bundle_copy / "tokenizer.bin")
    manifest["tables"][name] = file.add(name, np.frombuffer(content, np.uint8))
    write_manifest(bundle_copy, manifest)
    with pytest.raises(ec.BundleError, match=name):
        ec.Composer(bundle_copy)
