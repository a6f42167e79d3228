// What an app in Kotlin writes. It must compile with no warning, and with only the JAR.
import edgecompose.Composer
import edgecompose.Draft
import edgecompose.PhraseSet
import edgecompose.Session
import java.io.File
import java.util.concurrent.CountDownLatch

fun main(arguments: Array<String>) {
    val text = StringBuilder("Thanks for your help. Please let me kn")
    val changed = CountDownLatch(1)
    Composer(File(arguments[0]), Composer.Settings().apply { threads = 1 }).use { composer ->
        composer.session(Draft.Context(), Session.Options().candidates(3)) { view ->
            if (view.ghost != null) changed.countDown()
        }.use { session ->
            session.edit(text)
            session.await()
            changed.await()
            println(session.view().ghost?.text)
            val edit = session.take(1)
            edit?.applyTo(text, text.length)
            check(text.endsWith("know") && session.stats.accepted == 1L)
        }
        composer.draft(Draft.Context().field(Draft.Field.SECRET)).use { draft ->
            val silence = draft.suggest(text).thenApply { found -> found?.text }.join()
            check(silence == null && draft.isSettled)
        }
        check(composer.profile?.mails() == null && composer.device().kind == "cpu")
    }
    PhraseSet.build(listOf("Zylotrix"), File(arguments[1])).use { check("Zylotrix" in it && it.size == 1L) }
}
