package edgecompose.typing;

import edgecompose.typing.Key.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The key layouts. Between them they have all of printable ASCII, as a password may need. */
public enum Page {
  LETTERS("ABC", "qwertyuiop", "asdfghjkl", "zxcvbnm"),
  SYMBOLS("?123", "1234567890", "@#$%&-+()/", "*\"':;!?"),
  MORE_SYMBOLS("=\\<", "~`|^_=\\<>\u00B0", "[]{}\u20AC\u00A3\u00A5\u00A2\u00A7\u00B6",
      "\u00D7\u00F7\u00B1\u2013\u2026\u00BF\u00A1");

  /** No row is wider than this many letters. */
  public static final float WIDTH = 10;

  private static final float WIDE = 1.5f;

  private final String symbol;
  private final String[] characters;

  Page(String symbol, String... characters) {
    this.symbol = symbol;
    this.characters = characters;
  }

  /** From the top. */
  public List<List<Key>> rows() {
    List<Key> third = keysOf(characters[2]);
    third.add(0,
        this == LETTERS ? new Key(Kind.SHIFT, "\u21E7", WIDE, null)
                        : keyTo(this == SYMBOLS ? MORE_SYMBOLS : SYMBOLS));
    third.add(new Key(Kind.BACKSPACE, "\u232B", WIDE, null));

    List<Key> last = keysOf(",.");
    last.add(1, new Key(Kind.SPACE, " ", 4.5f, null));
    last.add(0, keyTo(this == LETTERS ? SYMBOLS : LETTERS));
    last.add(new Key(Kind.ENTER, "\u21B5", 2, null));
    return Arrays.asList(keysOf(characters[0]), keysOf(characters[1]), third, last);
  }

  private static Key keyTo(Page page) {
    return new Key(Kind.PAGE, page.symbol, WIDE, page);
  }

  private static List<Key> keysOf(String characters) {
    List<Key> keys = new ArrayList<>();
    for (char one : characters.toCharArray()) {
      keys.add(new Key(Kind.CHARACTER, String.valueOf(one), 1, null));
    }
    return keys;
  }
}
