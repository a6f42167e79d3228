package edgecompose.demo;

import edgecompose.ComposeException;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.keyboard.InputKind;
import edgecompose.keyboard.Keyboard;
import java.io.File;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Types TEXT key by key and prints the bar after each, then picks the first candidate. */
public final class BarDemo {
  private final PlainField field = new PlainField();
  private final BlockingQueue<Runnable> looper = new LinkedBlockingQueue<>();
  private List<String> bar;

  private void type(Composer composer, String keys) throws InterruptedException {
    Keyboard keyboard = new Keyboard(composer, looper::add, labels -> bar = labels);
    keyboard.startInput(field, new InputKind(Draft.Field.TEXT, true, true), "");
    for (int key : keys.codePoints().toArray()) {
      keyboard.press(new String(Character.toChars(key)), null);
      while (keyboard.isBusy()) {
        looper.take().run();
      }
      System.out.println(field.text + "| " + bar);
    }
    keyboard.pick(0);
    keyboard.finishInput();
    System.out.println(field.text + "| " + bar);
  }

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length != 2) {
      System.err.println("usage: Demo BUNDLE TEXT");
      System.exit(2);
    }
    try (Composer composer = new Composer(new File(arguments[0]))) {
      new BarDemo().type(composer, arguments[1]);
    } catch (ComposeException failure) {
      System.err.println(failure.getMessage());
      System.exit(1);
    }
  }
}
