"""The npm package, packed and installed in an empty folder, in Node."""

import sys
from dataclasses import astuple

import pytest

import edge_compose as ec
from chromium import PACKAGE
from edge_compose._cli.demo_server import as_one_file
from node_host import TINY, run
from support import NAMED, OPEN, REPOSITORY, offers_name, output_of

pytestmark = [pytest.mark.slow, pytest.mark.web]


@pytest.mark.real
def test_it_suggests_and_lets_the_process_end(project, tmp_path):
    bundle = tmp_path / "默认 bundle"
    bundle.write_bytes(as_one_file(ec.prepare()))
    script = """const composer = await Composer.open(given);
        const text = "Thanks for your help. Please let me kn";
        print((await composer.suggest(text, { style: "phrase" })).text);"""
    assert run(project, script, bundle=bundle)[0].startswith("ow if you have any questions")


@pytest.mark.real
def test_it_shows_what_the_native_core_does(project):
    mail = REPOSITORY / "export/corpora/written_mail.jsonl"
    assert " of 500 keys" in output_of(sys.executable, REPOSITORY / "benchmarks/platforms.py", mail)


def test_it_explains_and_names_sources_as_python_does(project):
    script = """const composer = await Composer.open(given);
        const options = { style: "phrase", threshold: 0, minChars: 1, to: "Ada" };
        print((await composer.explain("Let me ", options)).map((one) => Object.values(one)));
        const session = composer.session(options);
        session.edit("Let me ");
        session.edit("Let me " + (await session.settled()).ghost.text[0]);
        print(session.view.ghost.source);
        await composer.close();"""
    with ec.Composer(TINY) as composer, composer.draft(to="Ada") as draft:
        expected = draft.explain("Let me ", style="phrase", **OPEN)
        source = draft.suggest("Let me ", style="phrase", **OPEN).source
    assert run(project, script, bundle=TINY) == [[[*astuple(one)] for one in expected], source]


def test_it_ranks_as_python_does(project):
    options = ["know", "now 👍", "kn", "know"]
    script = """const composer = await Composer.open({ bundle: given.bundle });
        const ranked = await composer.rank("Let me k👍", given.options, { replaces: 3, to: "Ada" });
        print(ranked.map((one) => [one.text, one.confidence, one.replaces]));"""
    with ec.Composer(TINY) as composer, composer.draft(to="Ada") as draft:
        expected = draft.rank("Let me k👍", options, replaces=2)
    assert run(project, script, bundle=TINY, options=options) == [
        [[one.text, pytest.approx(one.confidence), 3] for one in expected]
    ]


def test_keys_write_and_delete_also_in_a_secret_field(project):
    script = """const composer = await Composer.open(given);
        for (const field of ["text", "secret"]) {
            const session = composer.session({ field });
            let text = "";
            for (const key of ["\\b", "a", "👍🏽", "e\\u0301", "\\b", "\\b", "b"]) {
                const edit = session.press(key, [1, 2]);
                session.edit((text = text.slice(0, text.length - edit.replaces) + edit.text));
            }
            print(text);
        }
        await composer.close();"""
    assert run(project, script, bundle=TINY) == ["ab", "ab"]


@pytest.mark.real
def test_touches_count_on_a_keyboard_that_is_set_later(project, tmp_path):
    (tmp_path / "bundle").write_bytes(as_one_file(ec.prepare()))
    keys = {
        key: [40 * column + 20 * row, 60 * row, 40, 60]
        for row, keys in enumerate(["qwertyuiop", "asdfghjkl", "zxcvbnm"])
        for column, key in enumerate(keys)
    } | {" ": [180, 180, 200, 60]}
    script = """const composer = await Composer.open({ bundle: given.bundle, power: "saver" });
        composer.keyboard = new Map(Object.entries(given.keys));
        for (const aside of [-19, 19]) {
            const session = composer.session({ correct: true, candidates: 12 });
            let text = "The last word is ";
            session.edit(text);
            for (const key of "bjg") {
                const [x, y] = given.keys[key];
                const edit = session.press(key, key === "j" ? [x + aside, y - 29] : [x, y]);
                session.edit((text = text.slice(0, text.length - edit.replaces) + edit.text));
                await session.settled();
            }
            print(session.view.candidates.find((one) => one.text === "bug")?.confidence ?? 0);
        }"""
    near_u, near_i = run(project, script, bundle=tmp_path / "bundle", keys=keys)
    assert near_u > 2 * near_i


ASKED = "Hi Alex,\n\nCan you bring the projector?\n\nThanks,\nPriya"
PRIYA = "Priya Nair <priya@example.com>"
SENT = "Monday, 3 May 2027 10:15"
# Each with the reply's to, sender and subject.
PASTED = {
    ASKED: ["", "", ""],
    f"From: {PRIYA}\nSubject: Projector\n\n{ASKED}": [PRIYA, "", "Re: Projector"],
    f"\r\nSubject: RE: Projector\r\nFrom: Priya\r\n{ASKED}": ["Priya", "", "RE: Projector"],
    f"From: {PRIYA}\nSent: {SENT}\nTo: Alex Roy\nCc: Bo Lund\nSubject: Projector\n\n{ASKED}"
    "\n\nSent from my iPhone\n\n> Do you need anything?": [PRIYA, "Alex Roy", "Re: Projector"],
    f"From: {PRIYA}\nReply-To: Bo <bo@example.com>\nTo: Alex Roy <alex@example.com>,\n"
    f"  Bo Lund <bo@example.com>\nSubject: Projector\n\n{ASKED}": [PRIYA, "", "Re: Projector"],
    f"Von: {PRIYA}\nGesendet: Montag, 3. Mai 2027 10:15\nAn: Alex Roy\nBetreff: AW: Beamer\n\n"
    f"{ASKED}": [PRIYA, "Alex Roy", "AW: Beamer"],
    f"---------- Forwarded message ---------\nFrom: {PRIYA}\nDate: {SENT}\nSubject: Projector\n\n"
    f"{ASKED}": [PRIYA, "", "Re: Projector"],
    f"On {SENT}, {PRIYA} wrote:\n> " + ASKED.replace("\n", "\n> "): ["", "", ""],
}


def test_a_pasted_mail_gives_the_context_of_its_reply(project):
    journey = "From: Oslo\nTo: Rome\n\nIs that right?"
    script = """const composer = await Composer.open({ bundle: given.bundle });
        for (const text of given.texts) print(Object.values(await composer.replyContext(text)));"""
    assert run(project, script, bundle=TINY, texts=[*PASTED, journey]) == [
        *([*headers, ASKED] for headers in PASTED.values()),
        ["", "", "", journey],
    ]


def test_a_host_that_is_both_a_browser_and_node_gets_the_browser_s_entry(project):
    """As the renderer of Electron is, which cannot start Node's threads."""
    script = "--input-type=module", "-e", 'console.log(import.meta.resolve("edge-compose"))'
    assert output_of("node", *script, cwd=project).endswith("/dist/node.js\n")
    assert output_of("node", "-C", "browser", *script, cwd=project).endswith("/dist/browser.js\n")


def test_it_is_small_typed_and_has_its_licences(project):
    installed = project / "node_modules/edge-compose"
    assert (installed / "dist/core.wasm").stat().st_size <= 2_000_000
    licensed = {path.parent.name for path in installed.glob("dist/licenses/*/LICENSE")}
    assert licensed >= {"edge_compose", "emscripten", "nlohmann_json", "unicode"}
    (project / "use.ts").write_text("""import { Composer, type View } from "edge-compose";
        const composer = await Composer.open({ bundle: "b" });
        export const view: View = composer.session({ to: "Dana" }).view;
        // @ts-expect-error
        composer.session({ field: "password" });""")
    options = "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"
    output_of(PACKAGE / "node_modules/.bin/tsc", *options, "use.ts", cwd=project)


def test_python_opens_its_profile_and_sees_what_it_forgot(project, tmp_path):
    def python_offers_name():
        with ec.Composer(TINY, profile=options["profile"]) as composer:
            return offers_name(composer.draft())

    options = {"bundle": TINY, "profile": tmp_path / "Zoë 的 profile"}
    opening = "const composer = await Composer.open(given.options);"
    learning = "for (const text of given.texts) await composer.learn(text); await composer.close();"
    run(project, opening + learning, options=options, texts=NAMED)
    assert python_offers_name()
    assert run(project, opening + 'print(await composer.forget("Zbigniewa"))', options=options) == [
        3
    ]
    assert not python_offers_name()
    assert not any(b"bigniewa" in file.read_bytes() for file in options["profile"].iterdir())


def test_bad_input_is_an_error_of_its_kind_and_harms_nothing(project, tmp_path):
    (tmp_path / "cut").write_bytes(TINY.read_bytes()[:-100])
    script = """const composer = await Composer.open({ bundle: given.bundle });
        for (const call of [
            () => Composer.open({ bundle: given.folder + "/none" }),
            () => Composer.open({ bundle: given.folder + "/cut" }),
            () => Composer.open({ bundle: new Blob([]) }),
            () => Composer.open({ bundle: new URL("data:,b") }),
            () => Composer.open({ bundle: given.bundle, onProgress: true }),
            () => composer.suggest(7),
            () => composer.suggest("Hi", { threshold: NaN }),
            () => composer.session({ feild: "secret" }),
            () => composer.session({ candidates: 1.5 }),
            () => composer.forget(undefined),
            () => composer.session({ language: "English" }),
            () => composer.session().update({ language: "en--" }),
            () => composer.session().press("ab"),
            () => composer.session().press("a", [1, NaN]),
            () => (composer.keyboard = { a: [0, 0, 0, 1] }),
            () => (composer.keyboard = ["qwerty"]),
            () => composer.rank("Hi", "there"),
            () => composer.rank("Hi", ["a", ""]),
            () => composer.rank("Hi", ["a"], { replaces: 3 }),
            () => composer.rank("Hi 👍", ["a"], { replaces: 1 }),
            () => composer.suggest("\\ud83d\\0".repeat(5e6) + " we could "),
            async () => (await composer.close(), composer.suggest("Hi")),
        ]) {
            try { await call(); print(null); } catch (error) { print(error.kind); }
        }"""
    kinds = run(project, script, bundle=TINY, folder=tmp_path)
    assert kinds == ["bundle"] * 3 + ["input"] * 17 + [None, "state"]
