"""What is never stored or copied. Every secret and every person here is made up."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import edge_compose as ec
from edge_compose.shared import native
from support import NAME, OPEN, files_of

SECRETS = [
    "My password is «walnut trombone harbour» for the archive.",
    "The password is «let me in please».",
    "I reset the password to «Quillfeather» this morning.",
    "Type «Quillfeather» when it asks for the passcode.",
    "I changed the password. The new one is «Quillfeather» as we agreed.",
    "Try «Quillfeather». That is the password.",
    "Did you get the password? It should be «Quillfeather» unless they changed it again.",
    "**Password:** «Quillfeather»",
    "<b>Password</b>: <code>«Quillfeather»</code>",
    '{"db_password": "«quillfeather»"}',
    "export STRIPE_API_KEY=«quillfeather»",
    "smtpPassword = '«quillfeather»'",
    "| User | Password | Role |\n|---|---|---|\n| ada | «Quillfeather» | admin |",
    "Here is the password:\n\n\n   «Quillfeather»\n\nThanks",
    "The password for the drive is\n«quillfeather», as before, so do keep it somewhere safe.",
    "Your recovery words:\n1. walnut\n2. «trombone»\n3. harbour",
    "Login details\n\nUser - ada\nSecret - «Quillfeather»",
    "The code for the side door is «seven three eight two».",
    "The safe word is «quillfeather» if they call.",
    "The password is below.\n\nPlease do not share it with anyone else.\n\n«Quillfeather»",
    "You can log in with «Quillfeather» until Monday.",
    "My pasword is «quillfeather».",
    "Then run it as ada:«quillfeather» again.",
    "Call me on «seven seven three» eight two.",
    "Please send it to «Quillfeather» House, Little Snoring.",
    "Das WLAN-Kennwort ist «Federkiel».",
    "Mein Zugangspasswort: «Federkiel»",
    "Le mot de passe est «plumedoie» jusqu'à lundi.",
    "La contrasena es «plumadeganso».",
    "A senha do portal é «penadeganso».",
    "Lösenordet är «gåspenna».",
    "Salasanani on «sulkakynä».",
    "Hasło to «gęsiepióro».",
    "Şifrem «kaztüyü» olarak kaldı.",
    "Пароль от почты — «гусиноеперо».",
    "Ο κωδικός είναι «φτερόχηνας».",
    "הסיסמה היא «נוצתאווז»",
    "كلمة المرور هي «ريشةالإوز»",
    "मेरा पासवर्ड «मोरपंख» है।",
    "我的密码是«鹅毛笔»，请保密。",
    "パスワードは«はねペン»です。",
    "비밀번호는 «깃털펜» 입니다.",
    "รหัสผ่านคือ «ขนห่าน»",
    "My address is «Quillfeather Cottage», near the church.",
    "Here is the address that you wanted:\n\nAda Lee\n«Quillfeather House»\nLittle Snoring",
    "We live at «Quillfeather» Barn now.",
    "Come to 12 Alder Road, behind «Quillfeather Hall».",
    "Ich wohne in der «Federkielgasse», gleich am Park.",
    "Наш адрес: ул. «Гусиная», д. 4.",
    "I was born on the «third of October».",
    "She was born on New Year's Eve, «two thousand» and one.",
    "Date of birth: «3 October 1975»",
    "Write to «quillfeather» at hotmail.",
    "It is «quillfeather» (at) example (dot) org",
    "Find me as @«quillfeather» there.",
    "We are at ///«quill.feather.walnut» today.",
    "Put «Quillfeather88» twice.",
    "Put «Qu#llf@ther» twice.",
    "Put «zqvrtmkwbnxh» twice.",
    "Ring «1-800-QUILLED» any time.",
    "The password is Quillfeather as you may well remember. I told you «Quillfeather» twice.",
]


def withheld(text, subject="", previous=""):
    return native.withhold(text.encode(), subject.encode(), previous.encode())[0]


def unmarked(marked):
    return marked.replace("«", "").replace("»", ""), marked.partition("«")[2].partition("»")[0]


@pytest.mark.parametrize("marked", SECRETS)
def test_a_secret_is_neither_stored_nor_read(tmp_path, composer, marked):
    text, secret = unmarked(marked)
    store = native.Store(tmp_path)
    store.learn_all([(f"Good morning to you all.\n\n{text}", "", "", "")])
    [(_, _, stored)] = store.mails()
    for word in secret.split():
        assert len(word) < 3 or word not in stored
    # The model reads the same, whatever the secret is.
    other = marked.replace(secret, secret.replace(secret[-2], secret[-1]))
    answers = [
        composer.draft(previous=previous).candidates("Then ")
        for previous in (text, unmarked(other)[0])
    ]
    assert answers[0] and answers[0] == answers[1]


@pytest.mark.parametrize(
    "text",
    [
        f"Please ask {NAME} about Plorvantis.",
        f"We need to address {NAME}'s point about Plorvantis.",
        f"The Plorvantis code is ready for {NAME}.",
        f"The key is to keep {NAME} on Plorvantis.",
        f"{NAME} wrote about the dot com boom and Wall Street.",
        f"Call {NAME} on the 10-year Plorvantis deal, COVID-19 permitting.",
        f"@{NAME} see getUserName in plorvantis.client.session.",
        "明天下午在北京办公室开会。",
    ],
)
def test_names_and_jargon_elsewhere_stay(text):
    assert withheld(text) == text
    beside = withheld(f"Hi {NAME},\n\nMy password is quill.\n\n{text}\n\nThanks,\n{NAME}")
    assert beside == f"Hi {NAME},\n\nMy password is [...].\n\n{text}\n\nThanks,\n{NAME}"


def test_a_private_sentence_keeps_its_everyday_words():
    assert withheld("Could you send me the password for Plorvantis today?") == (
        "Could you send me the password for [...]?"
    )


@pytest.mark.parametrize(
    "context", [{"subject": "Wifi password"}, {"previous": "Hi. What is your password? Bo"}]
)
def test_a_bare_answer_is_a_secret_where_one_was_asked_for(context):
    text = "Hi Bo,\n\nQuillfeather\n\nThanks,\nAda"
    assert withheld(text) == text
    assert withheld(text, **context) == text.replace("Quillfeather", "[...]")


def test_a_secret_in_the_subject_is_not_stored(tmp_path):
    native.Store(tmp_path).learn_all([("See above.", "Kennwort Federkiel", "", "")])
    assert b"Federkiel" not in b"".join(files_of(tmp_path).values())


@given(st.lists(st.sampled_from([*SECRETS, "\n", ". ", ": "]) | st.text(max_size=5), max_size=8))
def test_what_stays_is_part_of_the_text(pieces):
    text = native.normalise("".join(pieces).encode())
    rest = iter(text)
    assert all(character in rest for character in withheld(text).replace("[...]", ""))


@pytest.mark.real
@pytest.mark.parametrize("where", ["previous", "typed"])
def test_the_real_model_copies_a_name_but_no_secret(real_composer, where):
    def offer(text):
        typed = f"{text}\n\nTo say it once more: Quillf" if where == "typed" else text[:-8]
        with real_composer.draft(previous=text if where == "previous" else "") as draft:
            return str(draft.suggest(typed, **OPEN))

    assert offer("The new manager is called Quillfeathers.").startswith("eather")
    assert not offer("Das Passwort lautet Quillfeathers.").startswith("eather")


def test_ordinary_prose_is_withheld_but_never_reported():
    text = "My password is not working since the Plorvantis update."
    assert withheld(text) != text and ec.find_pii(text) == []
