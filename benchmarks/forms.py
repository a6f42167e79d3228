"""Mail that repeats earlier mail with other names."""

import random

from edge_compose.mail import Mail

_FORMS = [
    "Dear {person},\n\nThank you for your interest in the analyst position at {firm}. We have "
    "received your application and will be in touch with you once the hiring committee has met.",
    "{person},\n\nAttached is the draft master agreement for {firm}, which legal has reviewed and "
    "found to be in good order. Please forward it to {other} for signature at your convenience.",
    "Hi {person},\n\nThis is a reminder that the invoice for {firm} remains unpaid and is now past "
    "its due date. If {other} has already arranged payment, please disregard this message.",
    "Hello {person},\n\nYour account with {firm} has been set up and is ready for use. {other} "
    "will call you later this week to walk you through the first steps and answer any questions.",
]
_PEOPLE = (
    "Abena Bruno Carmen Dmitri Elif Farid Greta Hiroshi Ingrid Jamal Katya Liam Meera Nils Olga "
    "Pablo Quentin Rosa Sven Tariq Uma Victor Wanda Xavier Yusuf Zelda"
)
_FIRMS = (
    "Acme Borealis Cobalt Dynamo Everest Falcon Granite Horizon Ionic Juniper Keystone Lumen "
    "Meridian Nimbus Orchard Pinnacle Quasar Redwood Summit Trident"
)


def form_mail(copies: int, *, new_names: bool) -> list[Mail]:
    """The two sets of names have none in common."""
    chance = random.Random(0)
    people, firms = (names.split()[new_names::2] for names in (_PEOPLE, _FIRMS))
    mails = []
    for form in _FORMS * copies:
        person, other = chance.sample(people, 2)
        body = form.format(person=person, other=other, firm=chance.choice(firms))
        mails.append(Mail(to=person, body=body))
    return mails
