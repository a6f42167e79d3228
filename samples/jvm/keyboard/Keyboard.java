import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.Suggestion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** The candidate bar of a soft keyboard. Call it on the thread of the user interface. */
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
  private static final double DEADLINE_MS = 1000;

  private final Composer composer;
  private final Executor userInterface;
  private final Consumer<List<String>> bar;
  private Editor editor;
  private Draft draft;
  private List<Suggestion> candidates = Collections.emptyList();
  private long turn;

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
    editor = newEditor;
    draft = composer.draft(context);
    textChanged();
  }

  /** From onUpdateSelection. The bar keeps its words until the next come, but they are inert. */
  public void textChanged() {
    long asked = ++turn;
    candidates = Collections.emptyList();
    CharSequence before = draft == null ? null : editor.getTextBeforeCursor(BEFORE);
    CharSequence after = before == null ? null : editor.getTextAfterCursor(AFTER);
    if (after == null) {
      show(candidates);
      return;
    }
    Draft.Options options = new Draft.Options();
    options.after = after;
    options.deadlineMs = DEADLINE_MS;
    draft.candidates(before, SLOTS, options).whenCompleteAsync((found, failure) -> {
      if (asked == turn) {
        show(failure == null ? found : Collections.emptyList());
      }
    }, userInterface);
  }

  public void pick(int slot) {
    if (slot < 0 || slot >= candidates.size()) {
      return;
    }
    Suggestion picked = candidates.get(slot);
    draft.accept(picked);
    editor.commitText(picked.text + " ");
    textChanged();
  }

  /** From onFinishInput. */
  public void finishInput() {
    if (draft != null) {
      draft.close();
      draft = null;
      editor = null;
      textChanged();
    }
  }

  private void show(List<Suggestion> found) {
    candidates = found;
    List<String> labels = new ArrayList<>();
    for (Suggestion one : found) {
      labels.add((one.fragment + one.text).trim());
    }
    bar.accept(labels);
  }
}
