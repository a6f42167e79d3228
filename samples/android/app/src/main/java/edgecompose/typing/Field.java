package edgecompose.typing;

import edgecompose.Draft;
import edgecompose.keyboard.InputKind;

/** What an EditorInfo means for the keys. The constants are Android's. */
public final class Field {
  private static final int MASK_CLASS = 0xF;
  private static final int CLASS_TEXT = 0x1;
  private static final int MASK_CAPITALS = 0x7000;
  private static final int FLAG_MULTI_LINE = 0x20000;
  private static final int IME_MASK_ACTION = 0xFF;
  private static final int IME_ACTION_NONE = 1;
  private static final int IME_FLAG_NO_ENTER_ACTION = 0x40000000;

  /** Whether Enter performs {@link #action}, such as Send, in place of a line break. */
  public final boolean hasAction;

  final int action;
  final InputKind kind;

  /** A BCP 47 tag, or empty. */
  final String language;

  final boolean isProse;
  final boolean isMultiLine;

  /** The flags that ask for automatic capitals. */
  final int capitals;

  final Page firstPage;

  /** {@code actionId} counts only if the app has given its action a label of its own. */
  public Field(
      int inputType, int imeOptions, boolean hasActionLabel, int actionId, String language) {
    this.language = language;
    kind = InputKind.of(inputType, imeOptions);
    isProse = kind.field != Draft.Field.SECRET;

    // The same bits mean other things in the other classes: numbers, phones and dates.
    int inputClass = inputType & MASK_CLASS;
    isMultiLine = inputClass == CLASS_TEXT && (inputType & FLAG_MULTI_LINE) != 0;
    capitals = inputClass == CLASS_TEXT ? inputType & MASK_CAPITALS : 0;
    firstPage = inputClass > CLASS_TEXT ? Page.SYMBOLS : Page.LETTERS;

    action = hasActionLabel ? actionId : imeOptions & IME_MASK_ACTION;
    hasAction = (imeOptions & IME_FLAG_NO_ENTER_ACTION) == 0
        && (hasActionLabel || action > IME_ACTION_NONE);
  }
}
