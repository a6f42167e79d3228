"""What is withheld by its form, and what only speaks of a secret. The text is model-written."""

import re

import pytest

from edge_compose.shared import native

WALLET = "ladder orbit fossil glass velvet noodle tennis about raccoon silk oyster dune"

SPOKEN_OF = [
    "If you have forgotten your password, tap Forgot password on the sign-in screen.",
    "Please check that your billing address matches the one your bank has on file.",
    "We will never ask for your password by email or over the phone.",
    "Could you confirm the shipping address for this order?",
    "I have updated the delivery address on your order.",
    "Once you log in, go to Orders and select the item you would like to return.",
    "Passwords are case sensitive, so make sure Caps Lock is off.",
    "The courier could not find the address and returned the parcel to our warehouse.",
    "You can add a second address under Account and then Addresses.",
    "If the verification code does not arrive, check your spam folder.",
    "Your account is locked after five failed login attempts.",
    "Please sign in again and let me know whether the error comes back.",
    "For security reasons we cannot see your password or your full card number.",
    "Unfortunately we don't ship to PO boxes or forwarding addresses.",
    "Make sure the speaker is connected to the same wifi network as your phone.",
    "The gift card can be redeemed at checkout.",
    "Enter your email address and we will send you a link.",
    "Your username is shown at the top of the profile page.",
    "Please do not share your PIN with anyone.",
    "We need your date of birth to verify the account.",
    "If the address is wrong, reply to this message and we will correct it.",
    "You can change your password at any time from the settings menu.",
    "I've sent a password reset link. It should arrive within a few minutes.",
    "Your order number is printed on the packing slip.",
    "Try clearing your browser cache and then log in with your new password.",
    "The return address is on the prepaid label.",
    "Sorry to hear that you are having trouble logging in.",
    "Turning on 2FA keeps your account safer.",
    "Your subscription stays active even if you change your email address.",
    "The reset link expires after 24 hours, so please choose a new password soon.",
    "Follow these steps to reset your password:\n\n1. Open Settings\n2. Choose Security",
]

STATED = [
    "The password is «welcome».",
    "I changed the password to «support» this morning.",
    "Use «billing» as the password.",
    "You can log in with «admin» for now.",
    "Your temporary password will be «Summer».",
    "«Welcome» is the password for the guest network.",
    "The wifi password is still «sunflower».",
    "Sign in with the password «monkey» and then change it.",
    'Your password "«delivery»" expires on Friday.',
    "Please change the delivery address to «Market Place, Thirsk».",
    "I have reset your password. It is «security» for now.",
    "I have reset your password.\n\n«Support»",
    "For the wifi just type «orange» and press enter.",
    "If it asks for a password, try «dragon».",
    "Password - «account»",
    "The password has been set to «change me».",
    "Your username is «support» and the password is the same.",
    "The PIN for the card is «one one two one».",
    "When you sign in, enter «office» in the second box.",
    "Cambié la contraseña a «plumadeganso».",
    "The locker takes «four seven one nine».",
    "Ring the bell, then «double four six one».",
    "Try «forty-seven nineteen» on the shed.",
    "The shed wants «six, one, oh, two».",
]

ORDINARY = [
    "Please buy eggs, milk, bread, apples, rice, pasta, onions, coffee, sugar, flour, beans, tea.",
    "Bring a tent, stove, torch, rope, map, compass and kettle.",
    "Anna\nBoris\nChen\nDavid\nEmma\nFarid\nGreta\nHugo\nInes\nJonas\nKarin\nLuis",
    "sounds good will call you later today when they get back from lunch okay",
    "saya akan kirim berkas yang sudah kami bahas pada rapat hari senin pagi",
    "It should take two or three days.",
    "We need twenty five chairs and one two-seater sofa by nine thirty.",
    "We moved from Vue.js to VB.NET with build 4.8.1.2, and sell it on PayPal.com.",
]


def withheld(text, subject=""):
    return native.withhold(text.encode(), subject.encode(), b"")[0]


@pytest.mark.parametrize("subject", ["", "Password reset"])
@pytest.mark.parametrize("text", SPOKEN_OF)
def test_a_sentence_that_only_speaks_of_a_secret_stays_whole(text, subject):
    assert withheld(text, subject) == text


@pytest.mark.parametrize("marked", STATED)
def test_a_value_of_everyday_words_is_withheld(marked):
    before, value, after = re.split("[«»]", marked)
    left = re.findall(r"\w+", withheld(before + value + after))
    others = re.findall(r"\w+", before + " " + after)
    assert all(left.count(word) <= others.count(word) for word in re.findall(r"\w+", value))


def test_a_spelled_code_takes_nothing_else_of_its_sentence():
    assert withheld("Plorvantis opens on one one nine one, I think.") == (
        "Plorvantis opens on [...], I think."
    )


@pytest.mark.parametrize("form", ["{} ", "{}, ", "{}\n", "- {}\n", "{n}. {} ", "{n}) {}\n"])
@pytest.mark.parametrize("case", [str.lower, str.upper, str.capitalize])
def test_recovery_words_are_withheld_by_their_form(form, case):
    words = case(WALLET).split()
    run = "".join(form.format(word, n=place + 1) for place, word in enumerate(words))
    left = withheld(f"For the drawer.\n\n{run.rstrip(', ')}\n\nIt is all in the box.")
    assert " ".join(re.findall(r"[^\W\d]+", left)) == "For the drawer It is all in the box"


@pytest.mark.parametrize("text", ORDINARY)
def test_lists_and_prose_stay(text):
    assert withheld(text) == text
