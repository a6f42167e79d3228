"""`edge-compose eval`: how a bundle does on a mailbox. Nothing here keeps text unless asked to."""
