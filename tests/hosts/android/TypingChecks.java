package hosts.android;

import static edgecompose.typing.Key.Kind.BACKSPACE;
import static edgecompose.typing.Key.Kind.ENTER;
import static edgecompose.typing.Key.Kind.SHIFT;

import edgecompose.Composer;
import edgecompose.typing.Field;
import edgecompose.typing.Page;
import edgecompose.typing.Shift;
import java.io.File;
import java.util.List;
import java.util.Random;

/** What holds with or without a composer: TypingChecks NAME [BUNDLE]. */
public final class TypingChecks {
  private static final int SEND = 4;
  private static final int NO_ENTER_ACTION = 0x40000000;

  private static Phone phone;
  private static boolean hasComposer;

  static void layout() {
    StringBuilder all = new StringBuilder();
    for (char one = ' '; one <= '~'; one++) {
      all.append(Character.toLowerCase(one));
    }
    phone.open(Phone.PASSWORD, "");
    phone.type(all.toString());
    phone.holds(all.toString());
    for (Page page : Page.values()) {
      page.rows().forEach(
          row -> { assert row.stream().mapToDouble(key -> key.width).sum() <= Page.WIDTH : page; });
    }

    phone.open(0x2, "");
    assert phone.page == Page.SYMBOLS;
    phone.type("1 ");
    assert phone.page == Page.SYMBOLS;
    phone.open(Phone.TEXT, "");
    phone.type("1");
    phone.typist.startInput(phone.field, new Field(Phone.TEXT, 0, false, 0, ""), true);
    assert phone.page == Page.SYMBOLS;
    phone.type(" ");
    assert phone.page == Page.LETTERS;
  }

  static void shift() {
    phone.open(Phone.TEXT, "");
    for (int taps : new int[] {0, 1, 2, 1}) {
      for (int tap = 0; tap < taps; tap++) {
        phone.press(SHIFT);
      }
      phone.type("hi ");
    }
    phone.holds("hi Hi HI hi ");

    phone.open(Phone.TEXT | FakeField.CAPITAL_SENTENCES, "");
    phone.isLate = true;
    phone.type("yes. no? ");
    phone.press(SHIFT);
    phone.settle(); // late reports must not switch it on again
    phone.type("eh");
    phone.holds("Yes. No? eh");
    phone.select(0, 0);
    assert phone.shift.isOn();
    phone.select(2, 2);
    assert !phone.shift.isOn();

    phone.open(0x1002, ""); // in a number, the bit for capitals means "signed"
    assert phone.shift == Shift.OFF;
  }

  static void composing() {
    phone.open(Phone.TEXT, "");
    phone.type("so it's");
    assert phone.field.composing().equals("it's");
    phone.press(BACKSPACE);
    assert phone.field.composing().equals("it'");
    phone.select(1, 1);
    assert phone.field.composing().isEmpty();
    phone.type("h");
    phone.holds("sho it'");

    // A key that deletes comes before the field has told of what the app did.
    phone.field.select(7, 7);
    phone.press(BACKSPACE);
    phone.holds("sho it");
    phone.field.clear();
    phone.settle();
    phone.field.maxLength = 3;
    phone.type("abcde");
    phone.press(BACKSPACE);
    phone.holds("ab");

    phone.type("c");
    phone.field.maxLength = 9;
    phone.typist.startInput(phone.field, new Field(Phone.TEXT, 0, false, 0, ""), true);
    phone.type("d");
    phone.typist.finishInput();
    assert phone.field.composing().isEmpty();
    phone.type("e");
    phone.holds("abcd");
  }

  static void backspace() {
    phone.open(Phone.TEXT, "a\uD83C\uDF89 b");
    for (String left : List.of("a\uD83C\uDF89 ", "a\uD83C\uDF89", "a", "", "")) {
      phone.press(BACKSPACE);
      phone.holds(left);
    }
    // The field gets the key at its start, and for the emoji if no session knows its size.
    assert phone.field.events.size() == (hasComposer ? 1 : 2) : phone.field.events;

    phone.open(Phone.TEXT, "x".repeat(1200));
    for (int count = 0; count < 1199; count++) {
      phone.press(BACKSPACE);
    }
    phone.holds("x");
    assert phone.field.events.isEmpty();

    FakeField selected = new FakeField("one two three");
    selected.select(4, 8);
    selected.updates.clear(); // from before the keyboard was shown
    phone.open(new Field(Phone.TEXT, 0, false, 0, ""), selected);
    phone.press(BACKSPACE);
    phone.holds("one three");
  }

  private static void entering(Field field, String text, String... events) {
    phone.open(field, new FakeField(""));
    phone.type("a");
    phone.press(ENTER);
    phone.holds(text);
    assert phone.field.events.equals(List.of(events)) && phone.field.composing().isEmpty();
  }

  static void enter() {
    entering(new Field(Phone.TEXT, SEND, false, 0, ""), "a", "action 4");
    entering(new Field(Phone.TEXT, SEND, true, 77, ""), "a", "action 77");
    entering(new Field(Phone.MAIL_BODY, SEND, false, 0, ""), "A", "action 4");
    entering(new Field(Phone.MAIL_BODY, SEND | NO_ENTER_ACTION, false, 0, ""), "A\n");
    entering(new Field(Phone.TEXT, 1, false, 0, ""), "a", "enter");
    entering(new Field(0, 0, false, 0, ""), "a", "enter");
  }

  static void secrets() {
    // Three kinds of password, a PIN, an address, a terminal, and no suggestions.
    for (int type : new int[] {Phone.PASSWORD, 0x91, 0xE1, 0x12, 0x21, 0, 0x80001}) {
      phone.open(Phone.TEXT, "Thank y");
      phone.settle();
      phone.open(type, "");
      phone.type("my pass. word");
      phone.press(BACKSPACE);
      phone.settle();
      phone.typist.pick(0);
      phone.holds("my pass. wor");
      assert phone.field.reads == 0 && phone.field.composing().isEmpty() : type;
      assert phone.words.isEmpty() && phone.phrase == null : type;
    }
  }

  static void aFieldThatHasGone() {
    phone.open(Phone.TEXT, "");
    phone.type("th");
    phone.settle();
    phone.field.hasGone = true;
    phone.typist.pick(0);
    phone.type("e ");
    phone.press(BACKSPACE);
    phone.holds("th");
    assert phone.words.isEmpty();
  }

  private static void waitsAtMost(int most, Runnable action) {
    phone.field.waits = 0;
    action.run();
    phone.settle();
    assert phone.field.waits <= most : phone.field.waits;
  }

  static void waitsForTheApp() {
    for (boolean isLate : new boolean[] {false, true}) {
      phone.isLate = isLate;
      phone.open(Phone.TEXT | FakeField.CAPITAL_SENTENCES, "");
      waitsAtMost(2, () -> phone.type("w")); // its report tells where the cursor is
      waitsAtMost(0, () -> phone.type("e met at 5. it's fine, i think"));
      waitsAtMost(1, () -> phone.press(BACKSPACE));
      waitsAtMost(2, () -> phone.select(2, 2));
      waitsAtMost(0, () -> phone.type(" all"));
      phone.holds("We all met at 5. It's fine, i thin");

      phone.open(0x61 | FakeField.CAPITAL_SENTENCES, ""); // a name, of which no copy is kept
      waitsAtMost(2, () -> phone.type("a"));
      waitsAtMost(2, () -> phone.type("da"));
      phone.holds("Ada");
    }
  }

  /** However late the reports come, the text is what a plain typewriter would give. */
  static void lateReports() {
    Random random = new Random(0);
    StringBuilder expected = new StringBuilder();
    phone.open(Phone.TEXT, "");
    phone.isLate = true;
    for (int turn = 0; turn < 2000; turn++) {
      int start = phone.field.start;
      int end = phone.field.end;
      int move = random.nextInt(20);
      if (move == 0) {
        int place = random.nextInt(expected.length() + 1);
        phone.select(place, Math.min(place + random.nextInt(2) * 5, expected.length()));
      } else if (move < 7) {
        expected.delete(start == end ? Math.max(start - 1, 0) : start, end);
        phone.press(BACKSPACE);
      } else {
        String key = String.valueOf("aab' .1".charAt(random.nextInt(7)));
        expected.replace(start, end, key);
        phone.type(key);
      }
      phone.deliver(random.nextInt(3));
      phone.holds(expected.toString());
    }
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    try (Composer composer = arguments.length > 1 ? new Composer(new File(arguments[1])) : null) {
      phone = new Phone(composer);
      hasComposer = composer != null;
      TypingChecks.class.getDeclaredMethod(arguments[0]).invoke(null);
    }
  }
}
