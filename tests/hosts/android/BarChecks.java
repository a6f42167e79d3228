package hosts.android;

import edgecompose.Composer;
import edgecompose.typing.Field;
import edgecompose.typing.Key;
import java.io.File;
import java.util.List;

/** What needs a composer: BarChecks NAME BUNDLE. */
public final class BarChecks {
  private static Composer composer;
  private static Phone phone;

  private static void typeAndWait(int inputType, String text, String keys) {
    phone.open(inputType, text);
    phone.type(keys);
    phone.settle();
  }

  static void picking() {
    typeAndWait(Phone.TEXT, "Thank ", "y");
    String word = phone.words.get(0);
    phone.typist.pick(0);
    phone.holds("Thank " + word + " ");
    phone.type("?! so ,");
    phone.holds("Thank " + word + "?! so ,");
  }

  static void pickingTooLate() throws InterruptedException {
    typeAndWait(Phone.TEXT, "Thank ", "y");
    assert !phone.words.isEmpty();
    phone.field.clear(); // and it has not told of that yet
    phone.field.commitText("1 + q");
    phone.typist.pick(0);
    phone.holds("1 + q");

    typeAndWait(Phone.TEXT, "Thank ", "y");
    phone.looper.clear();
    phone.type(" q");
    while (phone.typist.isBusy()) {
      List<String> seen = phone.words;
      Runnable redraw = phone.looper.take(); // an answer has come, and is not drawn yet
      phone.typist.pick(0);
      String text = phone.field.text.toString();
      if (!text.equals("Thank y q")) {
        phone.holds("Thank y " + seen.get(0) + " ");
        break;
      }
      redraw.run();
    }

    typeAndWait(Phone.TEXT, "Thank ", "y");
    phone.select(0, 5);
    assert phone.words.isEmpty();
    phone.typist.pick(0);
    phone.holds("Thank y");
  }

  static void aComposerThatFails() {
    typeAndWait(Phone.MAIL_BODY, "Thank ", "y");
    assert !phone.words.isEmpty();
    composer.close();
    phone.typist.pick(0);
    phone.type("ou all");
    phone.holds("Thank you all");
    assert phone.words.isEmpty();
    typeAndWait(Phone.MAIL_BODY, "", "still here.");
    phone.holds("Still here.");
  }

  /** This and those below need the real model. */
  static void writingAMail() {
    typeAndWait(Phone.MAIL_BODY, "", "see you at the party tonihgt");
    phone.type(" ");
    phone.holds("See you at the party tonight ");
    phone.press(Key.Kind.BACKSPACE);
    phone.settle();
    phone.type(".");
    phone.holds("See you at the party tonihgt.");

    typeAndWait(Phone.MAIL_BODY, "Thanks for your help. Please let me ", "kn");
    String phrase = phone.phrase;
    assert phone.words.get(0).equals("know") && phrase.startsWith("know if you have any questions");
    phone.typist.pick(phone.words.size());
    phone.holds("Thanks for your help. Please let me " + phrase + " ");
  }

  static void mendingInsideAWord() {
    phone.open(Phone.MAIL_BODY, "See you at the party tonihht. Bye");
    phone.select(25, 25);
    phone.settle();
    phone.typist.pick(phone.words.indexOf("tonight"));
    phone.holds("See you at the party tonight. Bye");
  }

  static void correctingOnlyWhereItMay() {
    Field german = new Field(Phone.MAIL_BODY, 0, false, 0, "de-AT");
    Field codeOnAWebPage = new Field(0x200A1, 0, false, 0, "en_US");
    Field english = new Field(Phone.MAIL_BODY, 0, false, 0, "en_US");
    for (Field field : List.of(german, codeOnAWebPage, english)) {
      phone.open(field, new FakeField("See you at the party "));
      phone.typeSlowly("tonihgt ");
      phone.holds("See you at the party " + (field == english ? "tonight " : "tonihgt "));
    }
  }

  /** A correction deletes by count, and the app has not told of its own change yet. */
  static void correctingTooLate() {
    typeAndWait(Phone.MAIL_BODY, "", "see you at the party tonihgt");
    phone.field.select(7, 7);
    phone.type(" ");
    phone.holds("See you  at the party tonihgt");
  }

  /** The copy of the text then moves on with every key, and the field may tell less than that. */
  static void correctingInALongMail() {
    String start = "We have had a long week, and there is more to come. ".repeat(30);
    for (String slip : List.of("tomorow", "tomorrwo")) {
      phone.open(Phone.MAIL_BODY, start);
      phone.field.longestRead = slip.equals("tomorow") ? 2000 : 40;
      phone.typeSlowly("see you " + slip + " ");
      phone.holds(start + "See you tomorrow ");
      phone.press(Key.Kind.BACKSPACE);
      phone.holds(start + "See you " + slip);
    }
  }

  /** G lies between F and H, so only the point tells which was meant. */
  static void readingTouches() {
    for (double keyWidth : new double[] {108, 230}) { // upright, and turned
      phone.layOut(keyWidth, 150);
      for (String meant : List.of("fair", "hair")) {
        phone.open(Phone.MAIL_BODY, "It is a ");
        phone.tap("g", meant.equals("fair") ? -0.48 : 0.48);
        phone.typeSlowly("air");
        assert phone.words.get(0).equals(meant) : phone.words;
      }
    }
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    composer = new Composer(new File(arguments[1]));
    phone = new Phone(composer);
    BarChecks.class.getDeclaredMethod(arguments[0]).invoke(null);
    composer.close();
  }
}
