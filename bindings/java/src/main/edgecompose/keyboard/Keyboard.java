package edgecompose.keyboard;

import edgecompose.ComposeException;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.KeyPlace;
import edgecompose.Session;
import edgecompose.Suggestion;
import edgecompose.Touch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jetbrains.annotations.Nullable;

/**
 * What a soft keyboard's keys write, and its candidate bar: three words, and after them the whole
 * phrase or the entry of a shortcut, where there is one. Call it on the thread of the user
 * interface.
 *
 * <p>No key is lost if the composer fails: the bar is then empty until the next field.
 */
public final class Keyboard {
  /** The part of Android's InputConnection that it needs. The cursor follows what is written. */
  public interface Editor {
    /** Up to that many chars, or null once the field has gone. */
    @Nullable CharSequence getTextBeforeCursor(int length);

    /** Up to that many chars, or null once the field has gone. */
    @Nullable CharSequence getTextAfterCursor(int length);

    /** Null if there is none. */
    @Nullable CharSequence getSelectedText();

    /** The calls that follow make one change. */
    void beginBatchEdit();

    /** Ends that change. */
    void endBatchEdit();

    /** Replaces the composing text, or starts one at the cursor. */
    void setComposingText(CharSequence text);

    /** Leaves the composing text as it stands. */
    void finishComposingText();

    /** Deletes that many chars on each side of the cursor. */
    void deleteSurroundingText(int before, int after);

    /** Writes at the cursor, in place of any composing text. */
    void commitText(CharSequence text);
  }

  /** The key that deletes, for {@link #press}. */
  public static final String BACKSPACE = "\b";

  private static final char FIRST_COMBINING_MARK = '\u0300';
  private static final int SLOTS = 3;

  private final Executor userInterface;
  private final Consumer<List<String>> bar;
  private Consumer<ComposeException> onFailure = failure -> {};
  private Composer composer;
  private List<KeyPlace> keys;
  private FieldText text;
  private Session session;
  private Session.View shown;
  private List<String> labels = new ArrayList<>();
  private int phraseSlot = -1;
  private InputKind kind;

  /** Until it has a composer it only writes keys, so {@code composer} may be null. */
  public Keyboard(@Nullable Composer composer, Executor userInterface, Consumer<List<String>> bar) {
    this.composer = composer;
    this.userInterface = userInterface;
    this.bar = bar;
  }

  /** It serves from the next {@link #startInput} on. */
  public void setComposer(@Nullable Composer composer) {
    this.composer = composer;
    passKeys();
  }

  /** Hears of each failure of the composer, which is never thrown, so that you can log it. */
  public void setOnFailure(Consumer<ComposeException> onFailure) {
    this.onFailure = onFailure;
  }

  /** Where the letters and the space bar are. Call it again whenever they move. */
  public void setKeys(List<KeyPlace> places) {
    keys = new ArrayList<>(places);
    passKeys();
  }

  /** From onStartInput. {@code language} is a BCP 47 tag, or empty if it is not known. */
  public void startInput(Editor editor, InputKind newKind, String language) {
    finishInput();
    kind = newKind;
    text = new FieldText(editor, kind.field == Draft.Field.SECRET);
    if (composer == null || kind.field == Draft.Field.SECRET) {
      return;
    }
    Draft.Context context = new Draft.Context().field(kind.field).language(language);
    Session.Options options =
        new Session.Options().candidates(SLOTS).correct(true).autocorrect(kind.autocorrects);
    try {
      session = composer.session(context, options, view -> userInterface.execute(this::draw));
    } catch (ComposeException failure) {
      onFailure.accept(failure);
      return;
    }
    report();
  }

  /**
   * From onUpdateSelection. Returns whether that is news, and not the echo of a key or a pick.
   */
  public boolean selectionChanged(int start, int end, int composingEnd) {
    if (text == null || !text.selectionChanged(start, end, composingEnd)) {
      return false;
    }
    report();
    return true;
  }

  /** Its copy of the last 1,000 chars, or null if the field is secret or has not told them. */
  @Nullable
  public String textBeforeCursor() {
    return text == null ? null : text.before();
  }

  /**
   * Types a character or {@link #BACKSPACE}, and with it any correction or its undoing. {@code
   * touch} may be null. Returns false for a Backspace that is left to the field: send it the key.
   */
  public boolean press(String key, @Nullable Touch touch) {
    if (text == null) {
      return true;
    }
    Session.Edit edit = editFor(key, touch);
    // It deletes by count, so it must be for the text as it is now.
    int deleted = Math.max(edit == null ? 0 : edit.replaces, key.equals(BACKSPACE) ? 1 : 0);
    if (deleted > 0 && text.isAtCursor() && !text.confirm(deleted)) {
      report();
      edit = editFor(key, touch);
    }
    if (!key.equals(BACKSPACE) || (edit != null && edit.replaces > 0)) {
      write(edit, key);
      return true;
    }
    return deletePlainly();
  }

  /** Which of the bar's labels is the phrase, or -1. */
  public int phraseSlot() {
    return phraseSlot;
  }

  /** Writes what the bar shows there, if that still fits the text. Returns whether it does. */
  public boolean pick(int slot) {
    if (slot < 0 || slot >= labels.size()) {
      return false;
    }
    // A newer text or answer may move it, or take it away.
    String seen = labels.get(slot);
    boolean isPhrase = slot == phraseSlot;
    text.read();
    report();
    Session.Edit edit = ask(open -> isPhrase ? takePhrase(seen) : pickWord(seen));
    if (edit != null) {
      write(edit, "");
      press(" ", null); // as soft keyboards do; the session knows whether one is needed
    }
    return edit != null;
  }

  /** Ends the composing text as it stands. Call it before the field's action, such as Send. */
  public void finishWord() {
    if (text != null) {
      text.finishWord();
    }
  }

  /** Whether the bar is yet to be brought up to date. */
  public boolean isBusy() {
    return shown != null && shown.pending;
  }

  /** From onFinishInput. */
  public void finishInput() {
    finishWord();
    text = null;
    closeSession();
  }

  private void passKeys() {
    try {
      if (composer != null && keys != null) {
        composer.setKeyboard(keys);
      }
    } catch (ComposeException failure) {
      if (failure.kind == ComposeException.Kind.INPUT) {
        throw failure;
      }
      onFailure.accept(failure);
    }
  }

  private void report() {
    ask(open -> {
      if (text.isAtCursor()) {
        open.edit(text.before(), text.after());
      } else {
        open.pause();
      }
      return null;
    });
    draw();
  }

  /** Null if no session has the text. */
  private Session.Edit editFor(String key, Touch touch) {
    return text.isAtCursor() ? ask(open -> open.press(key, touch)) : null;
  }

  private boolean deletePlainly() {
    String before = text.isAtCursor() ? text.before() : null;
    if (before != null && before.isEmpty()) {
      return false; // an app may still want to know, to remove a bullet or an attachment
    }
    // A key event takes another way to the field, and a later letter could overtake it. But the
    // field knows best where an emoji starts, and a terminal takes nothing else.
    boolean isSimple = before != null && before.charAt(before.length() - 1) < FIRST_COMBINING_MARK;
    if (isSimple) {
      text.replace(1, 0, "");
    } else {
      text.lose();
    }
    report();
    return isSimple;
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
      onFailure.accept(failure);
      return null;
    }
  }

  private Session.Edit takePhrase(String seen) {
    boolean isCurrent = hasPhrase(shown) && label(shown.ghost).equals(seen);
    return isCurrent ? session.take(shown.ghost.words.size()) : null;
  }

  private Session.Edit pickWord(String seen) {
    List<Suggestion> words = session.view().candidates;
    for (int index = 0; index < words.size(); index++) {
      if (label(words.get(index)).equals(seen)) {
        return session.pick(index);
      }
    }
    return null;
  }

  /** With no edit, it writes the key. */
  private void write(Session.Edit edit, String key) {
    if (edit == null) {
      text.replace(0, 0, key);
    } else {
      text.replace(edit.replaces, edit.replacesAfter, edit.text);
    }
    report();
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
