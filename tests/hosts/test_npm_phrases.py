"""Phrase sets in the npm package, in Node."""

from dataclasses import astuple

import pytest

import edge_compose as ec
from node_host import TINY, run
from support import OPEN

pytestmark = [pytest.mark.slow, pytest.mark.web]

PRODUCTS = ["Quorvex  Mini ", "Quorvex Max 2", "Quorvex Mini", "", "Cafe\u0301 Quill", "齐云 茶"]
OPENING = """const composer = await Composer.open({ bundle: given.bundle });
    const options = { style: "phrase", threshold: 0, minChars: 1 };
    const kindOf = (call) => (async () => call())().then(() => null, (error) => error.kind);
    const barOf = async (session, text) => {
        session.edit(text);
        return (await session.settled()).candidates.map((one) => one.text);
    };
    """


@pytest.fixture
def products(tmp_path):
    ec.PhraseSet.build(PRODUCTS, tmp_path / "产品 list.set")
    return tmp_path / "产品 list.set"


@pytest.mark.parametrize("only", [False, True])
def test_a_set_from_any_place_answers_as_in_python(project, products, only):
    texts = ["Quo", "Quorvex M", "We sell the Quorv", "Caf", "齐", "Let me "]
    asked = ["Quorvex Mini", " Quorvex\tMini", "Quorvex", "Café Quill", ""]
    script = """const { readFile } = await import("node:fs/promises");
        const { pathToFileURL } = await import("node:url");
        for (const phrases of [
            await composer.openPhrases(given.path),
            await composer.openPhrases(pathToFileURL(given.path)),
            await composer.openPhrases(new Blob([await readFile(given.path)])),
            await composer.buildPhrases(given.entries),
        ]) {
            const context = { ...options, phrases, onlyPhrases: given.only };
            const found = await Promise.all(given.asked.map((one) => phrases.has(one)));
            const answers = [phrases.size, found];
            for (const text of given.texts) {
                const session = composer.session({ ...context, candidates: 3 });
                answers.push([
                    (await composer.suggest(text, context))?.text ?? null,
                    (await composer.explain(text, context)).map((one) => Object.values(one)),
                    await barOf(session, text),
                ]);
                session.close();
            }
            print(answers);
        }"""
    phrases = ec.PhraseSet(products)
    expected = [len(phrases), [one in phrases for one in asked]]
    context = {"phrases": phrases, "only_phrases": only}
    with ec.Composer(TINY) as composer:
        for text in texts:
            with composer.draft(**context) as draft:
                found = draft.suggest(text, style="phrase", **OPEN)
                proposals = [[*astuple(one)] for one in draft.explain(text, style="phrase", **OPEN)]
            with composer.session(candidates=3, **context, **OPEN) as session:
                session.edit(text)
                bar = [one.text for one in session.wait().candidates]
            expected.append([found and found.text, proposals, bar])
    assert expected[:2] == [4, [True, True, False, True, False]]
    assert "phrases" in [source for _, source, *_ in expected[2][1]]
    given = {"path": products, "entries": PRODUCTS, "texts": texts, "asked": asked, "only": only}
    assert run(project, OPENING + script, bundle=TINY, **given) == [expected] * 4


def test_a_session_changes_its_set_and_outlives_a_closed_one(project):
    script = """const [first, second] = await Promise.all(
            ["Quorvex", "Quonset"].map((one) => composer.buildPhrases([one])));
        const session = composer.session({ candidates: 3, phrases: first, onlyPhrases: true });
        first.close();
        session.update({ to: "Ada" });
        print(await barOf(session, "Quo"));
        session.update({ phrases: second });
        print(await barOf(session, "Quo"));
        print([await kindOf(() => session.update({ phrases: first })), await barOf(session, "Qu")]);
        print([await kindOf(() => first.has("a")), await kindOf(() => first.close())]);
        session.update({ phrases: null, onlyPhrases: false });
        print((await barOf(session, "Quo")).includes("nset"));
        await composer.close();
        print([await kindOf(() => second.has("a")), await kindOf(() => second.close())]);"""
    closed = ["state", None]
    assert run(project, OPENING + script, bundle=TINY) == [
        *(["rvex"], ["nset"], ["state", ["onset"]]),
        *(closed, False, closed),
    ]


def test_a_bad_set_is_an_error_that_names_its_cause(project, products, tmp_path):
    whole = products.read_bytes()
    files = {"cut": whole[:-1], "bent": whole[:-1] + b"?", "list": b"Quorvex\n", "empty": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    script = """const other = await Composer.open({ bundle: given.bundle });
        const foreign = await other.buildPhrases(["Quorvex"]);
        for (const call of [
            ...given.names.map((name) => () => composer.openPhrases(`${given.folder}/${name}`)),
            () => composer.openPhrases(["Quorvex"]),
            () => composer.buildPhrases("Quorvex"),
            () => composer.buildPhrases(["Quorvex", "é".repeat(451)]),
            () => composer.session({ phrases: ["Quorvex"] }),
            () => composer.session({ onlyPhrases: true }),
            () => composer.explain("Quo", { phrases: foreign }),
        ]) {
            try { await call(); } catch (error) { print([error.kind, error.message]); }
        }
        print((await composer.buildPhrases([])).size);"""
    given = {"folder": tmp_path, "names": [*files, "none"]}
    *errors, size = run(project, OPENING + script, bundle=TINY, **given)
    causes = [
        *("cut is damaged", "bent is damaged", "list is some other kind", "empty is some other"),
        *("Cannot read the phrase set", "must be one file", "array of strings"),
        *("Phrase 2 is over 900", "must be a phrase set", "needs a phrase set", "another composer"),
    ]
    for (kind, message), cause in zip(errors, causes, strict=True):
        assert kind == "input" and cause in message
    assert size == 0
