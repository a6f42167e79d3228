package edgecompose.keyboard;

import edgecompose.ComposeException;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.Session;
import edgecompose.Suggestion;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The candidate bar of a soft keyboard: three words, and after them the whole phrase or the
 * entry of a shortcut, where there is one. It also corrects a word as it ends. Call it on the
 * thread of the user interface.
 *
 * <p>No key is lost if the composer fails: the bar is then empty until the next field.
 */
public final class Keyboard {
  /** The part of Android's InputConnection that it needs. */
  public interface Editor {
    /** These two are null once the field has gone. */
    CharSequence getTextBeforeCursor(int length);

    CharSequence getTextAfterCursor(int length);

    void finishComposingText();

    void deleteSurroundingText(int before, int after);

    void commitText(CharSequence text);
  }

  private static final int BEFORE = 1000;
  private static final int AFTER = 100;
  private static final int SLOTS = 3;

  private final Executor userInterface;
  private final Consumer<List<String>> bar;
  private Composer composer;
  private Editor editor;
  private Session session;
  private Session.View shown;
  private List<String> labels = new ArrayList<>();
  private int phraseSlot = -1;
  private InputKind kind;

  /** Until it has a composer it only writes keys, so {@code composer} may be null. */
  public Keyboard(Composer composer, Executor userInterface, Consumer<List<String>> bar) {
    this.composer = composer;
    this.userInterface = userInterface;
    this.bar = bar;
  }

  /** It serves from the next {@link #startInput} on. */
  public void setComposer(Composer composer) {
    this.composer = composer;
  }

  /** From onStartInput. If that tells of a selection, call {@link #selectionChanged} next. */
  public void startInput(Editor newEditor, InputKind newKind) {
    finishInput();
    editor = newEditor;
    kind = newKind;
    if (composer == null || kind.field == Draft.Field.SECRET) {
      return; // its text is not even read
    }
    Draft.Context context = new Draft.Context();
    context.field = kind.field;
    Session.Options options = new Session.Options();
    options.candidates = SLOTS;
    options.correct = true;
    options.onChange = view -> userInterface.execute(this::draw);
    try {
      session = composer.session(context, options);
    } catch (ComposeException failure) {
      return;
    }
    selectionChanged(false);
  }

  /** From onUpdateSelection, which follows every change of the text. */
  public void selectionChanged(boolean isTextSelected) {
    if (session == null) {
      return;
    }
    CharSequence before = editor.getTextBeforeCursor(BEFORE);
    CharSequence after = editor.getTextAfterCursor(AFTER);
    try {
      // A commit would take the selection's place.
      if (isTextSelected || before == null || after == null) {
        session.pause();
      } else {
        session.edit(before, after);
      }
    } catch (ComposeException failure) {
      closeSession();
    }
    draw();
  }

  /** Which of the bar's labels is the phrase, or -1. */
  public int phraseSlot() {
    return phraseSlot;
  }

  /** Writes what the bar shows there, if that still fits the text. */
  public void pick(int slot) {
    if (slot < 0 || slot >= labels.size()) {
      return;
    }
    Session.Edit edit = ask(open -> slot == phraseSlot ? takePhrase() : pickWord(slot));
    if (edit != null) {
      write(edit, edit.text.endsWith("\n") ? "" : " "); // as soft keyboards do
    }
  }

  /** Types a space or a mark of punctuation, after correcting the word that it ends. */
  public void endWord(String key) {
    if (editor != null) {
      write(kind.autocorrects ? ask(Session::correct) : null, key);
    }
  }

  /** Takes back a correction that was just made. If it returns false, delete as usual. */
  public boolean backspace() {
    Session.Edit edit = ask(Session::undo);
    if (edit != null) {
      write(edit, "");
    }
    return edit != null;
  }

  /** Whether the bar is yet to be brought up to date. */
  public boolean isBusy() {
    return shown != null && shown.pending;
  }

  /** From onFinishInput. */
  public void finishInput() {
    editor = null;
    closeSession();
  }

  private void closeSession() {
    if (session != null) {
      session.close();
      session = null;
      shown = null;
      show(new ArrayList<>(), -1);
    }
  }

  /** Null if there is no session, or if it fails. */
  private <T> T ask(Function<Session, T> question) {
    try {
      return session == null ? null : question.apply(session);
    } catch (ComposeException failure) {
      closeSession();
      return null;
    }
  }

  private Session.Edit takePhrase() {
    boolean isCurrent = hasPhrase(shown) && label(shown.ghost).equals(labels.get(phraseSlot));
    return isCurrent ? session.take(shown.ghost.words.size()) : null;
  }

  private Session.Edit pickWord(int slot) {
    // An answer may have come that the bar does not show yet.
    List<Suggestion> words = session.view().candidates;
    for (int index = 0; index < words.size(); index++) {
      if (label(words.get(index)).equals(labels.get(slot))) {
        return session.pick(index);
      }
    }
    return null;
  }

  private void write(Session.Edit edit, String key) {
    // Else the commit would replace the typed start of the word, and the deletion pass over it.
    editor.finishComposingText();
    if (edit != null && edit.replaces > 0) {
      editor.deleteSurroundingText(edit.replaces, 0);
    }
    editor.commitText(edit == null ? key : edit.text + key);
    selectionChanged(false);
  }

  private boolean fits(Suggestion one) {
    return kind.isMultiLine || one.text.indexOf('\n') < 0;
  }

  /** A single word is in the bar already, unless it stands for a shortcut. */
  private boolean hasPhrase(Session.View view) {
    Suggestion ghost = view.ghost;
    return ghost != null && fits(ghost)
        && (ghost.replaces > 0 || (ghost.words.size() > 1 && !view.candidates.isEmpty()));
  }

  private static String label(Suggestion one) {
    return ((one.replaces > 0 ? "" : one.fragment) + one.text).trim().replace('\n', '↵');
  }

  private void draw() {
    shown = ask(Session::view);
    if (shown == null || (shown.pending && shown.candidates.isEmpty())) {
      return; // the bar keeps its words until the next come, but they are inert
    }
    List<String> next = new ArrayList<>();
    for (Suggestion one : shown.candidates) {
      if (fits(one)) {
        next.add(label(one));
      }
    }
    if (hasPhrase(shown)) {
      next.add(label(shown.ghost));
    }
    show(next, hasPhrase(shown) ? next.size() - 1 : -1);
  }

  private void show(List<String> newLabels, int newPhraseSlot) {
    labels = newLabels;
    phraseSlot = newPhraseSlot;
    bar.accept(new ArrayList<>(labels));
  }
}
