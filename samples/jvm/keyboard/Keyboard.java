import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.Session;
import edgecompose.Suggestion;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * The candidate bar of a soft keyboard: three words, and after them the whole phrase where there is
 * one. Call it on the thread of the user interface.
 */
public final class Keyboard {
  /** The part of Android's InputConnection that a candidate bar needs. */
  public interface Editor {
    /** These two are null once the field has gone. */
    CharSequence getTextBeforeCursor(int length);

    CharSequence getTextAfterCursor(int length);

    void commitText(CharSequence text);
  }

  private static final int BEFORE = 1000;
  private static final int AFTER = 100;
  private static final int SLOTS = 3;

  private final Composer composer;
  private final Executor userInterface;
  private final Consumer<List<String>> bar;
  private Editor editor;
  private Session session;
  private Session.View shown;

  public Keyboard(Composer composer, Executor userInterface, Consumer<List<String>> bar) {
    this.composer = composer;
    this.userInterface = userInterface;
    this.bar = bar;
  }

  /** From onStartInput. A password is SECRET, and IME_FLAG_NO_PERSONALIZED_LEARNING is PRIVATE. */
  public void startInput(Editor newEditor, Draft.Field field) {
    finishInput();
    if (field == Draft.Field.SECRET) {
      return; // its text is not even read
    }
    Draft.Context context = new Draft.Context();
    context.field = field;
    Session.Options options = new Session.Options();
    options.candidates = SLOTS;
    options.onChange = view -> userInterface.execute(this::draw);
    editor = newEditor;
    session = composer.session(context, options);
    textChanged();
  }

  /** From onUpdateSelection. */
  public void textChanged() {
    if (session == null) {
      return;
    }
    CharSequence before = editor.getTextBeforeCursor(BEFORE);
    CharSequence after = editor.getTextAfterCursor(AFTER);
    if (before == null || after == null) {
      session.pause();
    } else {
      session.edit(before, after);
    }
    draw();
  }

  public void pick(int slot) {
    if (shown == null || slot < 0) {
      return;
    }
    boolean isPhrase = slot == shown.candidates.size() && hasPhrase(shown);
    Session.Edit edit = isPhrase ? session.take(shown.ghost.words.size()) : session.pick(slot);
    if (edit != null) {
      editor.commitText(edit.text + " "); // as soft keyboards do
      textChanged();
    }
  }

  /** Whether the bar is yet to be brought up to date. */
  public boolean isBusy() {
    return shown != null && shown.pending;
  }

  /** From onFinishInput. */
  public void finishInput() {
    if (session != null) {
      session.close();
      session = null;
      editor = null;
      shown = null;
      bar.accept(new ArrayList<>());
    }
  }

  private static boolean hasPhrase(Session.View view) {
    return view.ghost != null && view.ghost.words.size() > 1 && !view.candidates.isEmpty();
  }

  private static String label(Suggestion one) {
    return (one.fragment + one.text).trim().replace('\n', '↵');
  }

  private void draw() {
    if (session == null) {
      return;
    }
    shown = session.view();
    if (shown.pending && shown.candidates.isEmpty()) {
      return; // the bar keeps its words until the next come, but they are inert
    }
    List<String> labels = new ArrayList<>();
    for (Suggestion one : shown.candidates) {
      labels.add(label(one));
    }
    if (hasPhrase(shown)) {
      labels.add(label(shown.ghost));
    }
    bar.accept(labels);
  }
}
