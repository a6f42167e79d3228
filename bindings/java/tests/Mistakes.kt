// Kotlin must refuse each line that is marked, and no other.
import edgecompose.Composer
import edgecompose.Draft
import edgecompose.Session
import edgecompose.keyboard.Keyboard

fun mistakes(composer: Composer, session: Session, keyboard: Keyboard) {
    session.view().ghost.text // refused
    session.take().text // refused
    session.press("a", null).text
    session.edit(null) // refused
    composer.profile.mails() // refused
    Draft.Context().subject = null // refused
    Draft.Context().phrases = null
    keyboard.textBeforeCursor().length // refused
    keyboard.press(null, null) // refused
}
