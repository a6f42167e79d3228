package hosts.android;

import edgecompose.Composer;
import edgecompose.KeyPlace;
import edgecompose.Touch;
import edgecompose.typing.Field;
import edgecompose.typing.Key;
import edgecompose.typing.Page;
import edgecompose.typing.Shift;
import edgecompose.typing.Typist;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;

/** Stands for Android and a finger. It presses only keys that are on the screen. */
final class Phone implements Typist.Screen {
  static final int TEXT = 0x1;
  static final int PASSWORD = 0x81;
  static final int MAIL_BODY = 0x2C001; // several lines, corrections, and capitals for sentences

  final BlockingQueue<Runnable> looper = new LinkedBlockingQueue<>();
  final Typist typist = new Typist(this, looper::add);
  FakeField field;
  Page page;
  Shift shift;
  List<String> words = List.of();
  String phrase;

  /** The field's reports wait for {@link #deliver}, as those of a busy app do. */
  boolean isLate;

  private final List<KeyPlace> places = new ArrayList<>();

  Phone(Composer composer) {
    typist.setComposer(composer);
  }

  @Override
  public void showKeys(Page newPage, Shift newShift) {
    page = newPage;
    shift = newShift;
  }

  @Override
  public void showBar(List<String> newWords, String newPhrase) {
    words = newWords;
    phrase = newPhrase;
  }

  void open(int inputType, String text) {
    open(new Field(inputType, 0, false, 0, ""), new FakeField(text));
  }

  void open(Field kind, FakeField newField) {
    typist.finishInput();
    field = newField;
    typist.startInput(field, kind, false);
  }

  void deliver(int most) {
    for (int count = 0; count < most && !field.updates.isEmpty(); count++) {
      FakeField.Update update = field.updates.remove();
      typist.selectionChanged(update.start(), update.end(), update.composingEnd());
    }
  }

  void select(int start, int end) {
    field.select(start, end);
    deliver(Integer.MAX_VALUE);
  }

  void runNext() {
    try {
      looper.take().run();
    } catch (InterruptedException interrupted) {
      throw new AssertionError(interrupted);
    }
  }

  void settle() {
    deliver(Integer.MAX_VALUE);
    while (typist.isBusy()) {
      runNext();
    }
  }

  void press(Key.Kind kind) {
    press(find(key -> key.kind == kind));
  }

  /** Turns pages until it sees each character. It leaves shift alone. */
  void type(String keys) {
    for (String one : keys.split("")) {
      Predicate<Key> isIt = key -> key.page == null && key.text.equals(one);
      for (int turns = 0; find(isIt) == null; turns++) {
        assert turns < Page.values().length : "No page has " + one;
        Page next = Page.values()[(page.ordinal() + 1) % Page.values().length];
        press(find(key -> key.page == next));
      }
      press(find(isIt));
    }
  }

  /** Gives the answers time to come before each key, as a person does. */
  void typeSlowly(String keys) {
    for (String one : keys.split("")) {
      settle();
      type(one);
    }
    settle();
  }

  /** Lays the letters out as KeyGrid does, with each row in the middle. */
  void layOut(double keyWidth, double keyHeight) {
    places.clear();
    double y = keyHeight / 2;
    for (List<Key> row : Page.LETTERS.rows()) {
      double left = (Page.WIDTH - row.stream().mapToDouble(key -> key.width).sum()) / 2;
      for (Key key : row) {
        if (key.kind == Key.Kind.CHARACTER || key.kind == Key.Kind.SPACE) {
          double x = (left + key.width / 2) * keyWidth;
          places.add(new KeyPlace(key.text, x, y, key.width * keyWidth, keyHeight));
        }
        left += key.width;
      }
      y += keyHeight;
    }
    typist.keysPlaced(Page.LETTERS, places);
  }

  /** A slow tap on a letter, this share of its width to the right of its centre. */
  void tap(String letter, double aside) {
    KeyPlace place = places.stream().filter(one -> one.key.equals(letter)).findFirst().get();
    settle();
    press(find(key -> key.text.equals(letter)), new Touch(place.x + aside * place.width, place.y));
  }

  void holds(String expected) {
    assert field.text.toString().equals(expected) : field.text + " is not " + expected;
  }

  private Key find(Predicate<Key> isIt) {
    return page.rows().stream().flatMap(List::stream).filter(isIt).findFirst().orElse(null);
  }

  private void press(Key key) {
    press(key, null);
  }

  private void press(Key key, Touch touch) {
    typist.press(key, touch);
    assert !field.isInBatch();
    deliver(isLate ? 0 : Integer.MAX_VALUE);
  }
}
