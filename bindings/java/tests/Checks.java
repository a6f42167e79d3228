package hosts;

import edgecompose.ComposeException;
import edgecompose.ComposeException.Kind;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.KeyPlace;
import edgecompose.MailParts;
import edgecompose.Profile;
import edgecompose.Session;
import edgecompose.Suggestion;
import edgecompose.Touch;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Runs the check that is named: Checks BUNDLE CLASS.METHOD FILE. It needs assertions switched on.
 */
public final class Checks {
  static final String TEXT = "Please let me know if you have any qu";
  static File bundle;
  static File file;

  static void fails(Kind kind, Runnable call) {
    try {
      call.run();
      throw new AssertionError("It did not fail with " + kind);
    } catch (ComposeException failure) {
      assert failure.kind == kind && failure.getMessage().endsWith(".") : failure;
    }
  }

  static void waitFor(BooleanSupplier isDone) {
    long start = System.nanoTime();
    while (!isDone.getAsBoolean()) {
      assert System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1);
      Thread.yield();
    }
  }

  static String bar(Draft draft, String text) {
    return textsOf(draft.candidates(text, 3).join());
  }

  static String textsOf(List<Suggestion> found) {
    return found.stream().map(one -> one.text).toList().toString();
  }

  static void errors() {
    fails(Kind.BUNDLE, () -> new Composer(file));
    Composer.Settings settings = new Composer.Settings();
    settings.keyboard = "123";
    fails(Kind.INPUT, () -> new Composer(bundle, settings));
    Composer composer = new Composer(bundle);
    Draft draft = composer.draft();
    Draft.Options options = new Draft.Options();
    options.threshold = 2.0;
    fails(Kind.INPUT, () -> draft.suggest(TEXT, options));
    Draft.Context huge = new Draft.Context();
    huge.subject = "x".repeat(17 << 20);
    fails(Kind.INPUT, () -> draft.update(huge));
    // Of a long text, only the end is passed on.
    String line = "Here it is.\n";
    Suggestion afterFew = draft.suggest(line.repeat(200) + TEXT).join();
    assert afterFew.text.equals(draft.suggest(line.repeat(2_000_000) + TEXT).join().text);
    fails(Kind.INPUT, () -> draft.candidates(TEXT, 0, options));
    composer.close();
    composer.close();
    fails(Kind.STATE, () -> draft.suggest(TEXT));
    fails(Kind.STATE, composer::trim);
    draft.close();
  }

  static void keysAndChoices() {
    Composer.Settings settings = new Composer.Settings();
    settings.keys = List.of(new KeyPlace("a", 0, 0, 1, 1), new KeyPlace("b", 1, 0, 1, 1));
    settings.keyboard = "abc/def";
    fails(Kind.INPUT, () -> new Composer(bundle, settings));
    settings.keyboard = "";
    try (Composer composer = new Composer(bundle, settings); Draft draft = composer.draft();
        Session session = composer.session(new Draft.Context(), new Session.Options())) {
      fails(Kind.INPUT, () -> composer.setKeyboard(List.of()));
      fails(Kind.INPUT, () -> composer.setKeyboard(List.of(new KeyPlace("a", 0, 0, 0, 1))));
      fails(Kind.INPUT, () -> composer.setKeyboard("123"));
      composer.setKeyboard("azertyuiop/qsdfghjklm/wxcvbn");
      fails(Kind.INPUT, () -> session.press("ab"));
      fails(Kind.INPUT, () -> session.press("a", new Touch(Double.NaN, 0)));
      session.edit("So \uD83D\uDC4D\uD83C\uDFFD", "");
      assert session.press("\b").replaces == 4;

      Draft.Context context = new Draft.Context();
      context.language = "plain English";
      fails(Kind.INPUT, () -> draft.update(context));
      List<String> choices = List.of("wreck", "week");
      for (int replaces : new int[] {-1, 1, 3}) {
        fails(Kind.INPUT, () -> draft.rank("\uD83D\uDC4D", choices, replaces, new Draft.Options()));
      }
      assert textsOf(draft.rank("See you next ", choices).join()).equals("[week, wreck]");
    }
  }

  static void feedback() {
    Composer.Settings settings = new Composer.Settings();
    settings.block = List.of("week");
    settings.allow = List.of("pronouns");
    try (Composer composer = new Composer(bundle, settings); Draft draft = composer.draft()) {
      assert composer.device().kind.equals("cpu");
      assert !bar(draft, "See you next ").matches(".*\\bweek\\b.*");
      assert bar(draft, "John did it all by hims").contains("elf");
      composer.setSavesPower(true);
      composer.trim();
      Suggestion found = draft.suggest(TEXT).join();
      assert found.text.startsWith("estions") && found.remainder("x") == null;
      draft.accept(found, 1);
      draft.reject(found.remainder("es"));
      assert draft.suggest(TEXT).join() == null;
      Suggestion mended = draft.correction("See you tonihgt").join();
      assert mended.text.equals("tonight") && mended.remainder("t") == null;
      draft.reject(mended);
      assert draft.correction("It is tonihgt").join() == null;
      Draft.Context secret = new Draft.Context();
      secret.field = Draft.Field.SECRET;
      draft.update(secret);
      assert bar(draft, TEXT).equals("[]");
    }
  }

  static void emoji() {
    Draft.Context context = new Draft.Context();
    context.phrases = file;
    context.onlyPhrases = true;
    try (Composer composer = new Composer(bundle); Draft draft = composer.draft(context)) {
      assert bar(draft, "\uD83C\uDF89 We").equals("[ll done \uD83D\uDC4D]");
    }
  }

  static void memory() {
    Composer.Settings settings = new Composer.Settings();
    settings.profile = file;
    try (Composer composer = new Composer(bundle, settings)) {
      List<Runnable> ways = List.of(composer::forgetAll, () -> composer.forget("zbigniewa"));
      for (Runnable forget : ways) {
        for (String start : List.of("I met", "Please ask", "Thanks to")) {
          composer.learn(start + " Zbigniewa today.", new Draft.Context());
        }
        try (Draft draft = composer.draft()) {
          assert bar(draft, "Then tell Zbig").contains("niewa");
          forget.run();
          assert !bar(draft, "Then tell Zbig").contains("niewa");
        }
      }
      MailParts parts = new MailParts("Ask Zo\u00EB.\n\n> Whom?\n-- \nAda", "");
      assert parts.quoted.equals("Whom?") && parts.signature.equals("Ada");
      composer.learn(parts.body, new Draft.Context());
      assert composer.forget("zoe") == 1 && composer.forget("zoe") == 0;
    }
  }

  static void profile() {
    Composer.Settings settings = new Composer.Settings();
    settings.profile = new File(file, "first");
    Draft.Context context = new Draft.Context();
    context.subject = "Lunch";
    context.to = "Zo\u00EB Park <zoe@example.com>";
    String text = "Please ask Zbigniewa about the caf\u00E9 \uD83C\uDF89";
    Profile own;
    try (Composer composer = new Composer(bundle, settings);
        Profile beside = new Profile(settings.profile);
        Profile other = new Profile(new File(file, "second"))) {
      own = composer.getProfile();
      own.close();
      assert composer.learn(text, context) && !beside.learn(text, context);
      try (Draft draft = composer.draft(context);
          Session session = composer.session(context, new Session.Options())) {
        waitFor(() -> draft.isSettled() && session.isSettled());
      }
      Profile.Mail mail = beside.mails().get(0);
      assert mail.text.equals(text) && mail.subject.equals("Lunch") : mail.text;
      assert mail.to.equals("Zo\u00EB Park") : mail.to;
      assert beside.add("Kind regards,\nSam", "kr") && beside.add("Wickford");
      assert own.entries().get(0).shortcut.equals("kr") && own.entries().get(1).shortcut == null;
      fails(Kind.INPUT, () -> other.merge(new byte[] {'{', '\n'}));
      Profile.Counts merged = other.merge(own.export());
      assert merged.mails == 1 && merged.entries == 2 && other.merge(own.export()).mails == 0;
      assert other.remove("Wickford") && !other.remove("Wickford");
      assert other.forget("Zbigniewa").mails == 1 && !other.mails().get(0).text.contains("Zbig");
      assert other.erase().entries == 1 && other.mails().isEmpty();
    }
    fails(Kind.STATE, own::mails);
    fails(Kind.INPUT, () -> new Profile(new File("")));
    try (Composer composer = new Composer(bundle)) {
      assert composer.getProfile() == null && !composer.learn(text, context);
    }
  }

  static void closingInAStage() {
    for (int turn = 0; turn < 3; turn++) {
      Composer composer = new Composer(bundle);
      Draft draft = composer.draft();
      draft.suggest(TEXT).thenRun(draft::close).thenRun(composer::close).join();
      fails(Kind.STATE, composer::draft);
    }
  }

  static void closingAmidCalls() throws InterruptedException {
    Composer composer = new Composer(bundle);
    Draft draft = composer.draft();
    ConcurrentLinkedQueue<CompletableFuture<Suggestion>> futures = new ConcurrentLinkedQueue<>();
    CountDownLatch asked = new CountDownLatch(500);
    List<CompletableFuture<Void>> typists = new ArrayList<>();
    Runnable type = () -> {
      for (int size = 0;; size = (size + 1) % TEXT.length(), asked.countDown()) {
        futures.add(draft.suggest(TEXT.substring(0, size)));
      }
    };
    for (int i = 0; i < 4; i++) {
      typists.add(CompletableFuture.runAsync(
          () -> fails(Kind.STATE, type), task -> new Thread(task).start()));
    }
    asked.await();
    draft.close();
    composer.close();
    typists.forEach(CompletableFuture::join);
    assert futures.stream().allMatch(CompletableFuture::isDone);
  }

  static void exitingAmidAPass() {
    Draft draft = new Composer(bundle).draft();
    draft.suggest(TEXT).join();
    draft.suggest(TEXT.repeat(20));
  }

  public static void main(String[] arguments) throws ReflectiveOperationException {
    bundle = new File(arguments[0]);
    file = new File(arguments[2]);
    String[] name = arguments[1].split("\\.");
    Class.forName("hosts." + name[0]).getDeclaredMethod(name[1]).invoke(null);
  }
}
