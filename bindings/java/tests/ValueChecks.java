package hosts;

import static hosts.Checks.TEXT;
import static hosts.Checks.bundle;
import static hosts.Checks.fails;
import static hosts.Checks.file;
import static hosts.Checks.waitFor;

import edgecompose.ComposeException.Kind;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.KeyPlace;
import edgecompose.MailParts;
import edgecompose.PiiSpan;
import edgecompose.Profile;
import edgecompose.Session;
import edgecompose.Stats;
import edgecompose.Touch;
import edgecompose.Tuning;
import edgecompose.keyboard.InputKind;
import java.io.File;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Values, options and bad arguments. {@link Checks} runs these. */
final class ValueChecks {
  /** One of each class, which all depend on the word. */
  private static List<Object> valuesOf(Composer composer, Profile profile, String word) {
    String text = "I will see you " + word.substring(0, 5);
    profile.erase();
    profile.add(word);
    profile.learn("Until " + word, new Draft.Context().subject(word));
    try (Session session = composer.session(
             new Draft.Context(), new Session.Options().candidates(2).threshold(0.0));
        Draft draft = composer.draft()) {
      session.edit(text);
      Session.View view = session.await();
      assert (view.ghost.fragment + view.ghost.text).startsWith(word) : view.ghost.text;
      int size = word.length();
      return List.of(view, view.ghost, session.take(),
          draft.explain(text, new Draft.Options()).join().get(0), new MailParts(word, ""),
          profile.mails().get(0), profile.entries().get(0), new Touch(size + 0.0625, 0),
          new KeyPlace("a", size, 0, 1, 1), PiiSpan.find(word + "@example.com").get(0),
          profile.forget("tomorrow"), InputKind.of(size - 7, 0));
    }
  }

  static void equality() {
    try (Composer composer = new Composer(bundle); Profile profile = new Profile(file)) {
      List<Object> first = valuesOf(composer, profile, "tomorrow");
      List<Object> again = valuesOf(composer, profile, "tomorrow");
      List<Object> other = valuesOf(composer, profile, "yesterday");
      assert first.equals(again) && first.hashCode() == again.hashCode();
      for (int i = 0; i < first.size(); i++) {
        Object value = first.get(i);
        assert !value.equals(other.get(i)) && !value.equals(null) : value;
        assert value.toString().startsWith(value.getClass().getSimpleName()) : value;
        assert !value.toString().matches("(?s).*(tomor|row|8\\.0625).*") : value;
      }
      assert composer.device().equals(composer.device());
    }
  }

  static void edits() {
    try (Composer composer = new Composer(bundle);
        Session session = composer.session(
            new Draft.Context(), new Session.Options().candidates(1).correct(true))) {
      String before = "\uD83D\uDC4D See you at the party toni";
      session.edit(before, "hht, then");
      session.await();
      Session.Edit edit = session.pick(0);
      StringBuilder field = new StringBuilder(before + "hht, then");
      fails(Kind.INPUT, () -> edit.applyTo(field, 2));
      fails(Kind.INPUT, () -> edit.applyTo(field, field.length()));
      field.insert(edit.applyTo(field, before.length()), '|');
      assert field.toString().equals("\uD83D\uDC4D See you at the party tonight|, then") : field;
    }
  }

  /** Prints them for Python to compare. */
  static void counters() throws IllegalAccessException {
    Composer.Settings settings = new Composer.Settings().savesPower(true).tuning(
        new Tuning().vocabulary(Tuning.Vocabulary.FULL));
    try (Composer composer = new Composer(bundle, settings); Draft draft = composer.draft()) {
      // Or the context may share a pass with the first question.
      waitFor(() -> draft.getStats().passes > 0);
      draft.accept(draft.suggest(TEXT).join());
      draft.reject(draft.candidates("See you next w", 1).join().get(0));
      draft.candidates("See you ", 3).join();
      for (Field counter : Stats.class.getFields()) {
        String name = counter.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
        System.out.println(name + " " + counter.get(draft.getStats()));
      }
      System.out.println("version " + Composer.version());
    }
  }

  /** The file is ONNX Runtime's library. */
  static void onnxRuntime() {
    Composer.Settings settings =
        new Composer.Settings().tuning(new Tuning().executor(Tuning.Executor.ONNX_RUNTIME));
    try (Composer composer = new Composer(bundle, settings)) {
      assert composer.device().provider.equals("builtin");
    }
    settings.onnxRuntime(file).pluginFolders(List.of(file.getParentFile()));
    try (Composer composer = new Composer(bundle, settings); Draft draft = composer.draft()) {
      assert !composer.device().provider.equals("builtin");
      assert draft.suggest(TEXT).join().text.startsWith("estions");
    }
  }

  static void privateData() {
    String text = "\uD83C\uDF89 \uD83D Zo\u00EB is zoe@example.com, caf\u00E9 4111 1111 1111 1111.";
    List<String> found = PiiSpan.find(text)
                             .stream()
                             .map(span -> span.kind + " " + text.substring(span.start, span.end))
                             .toList();
    assert found.equals(List.of("email zoe@example.com", "card 4111 1111 1111 1111")) : found;
    assert PiiSpan.find("Nothing here.").isEmpty() && PiiSpan.find("").isEmpty();
  }

  static void badArguments() {
    try (Composer composer = new Composer(bundle); Draft draft = composer.draft();
        Session session = composer.session()) {
      List<Runnable> calls = List.of(()
                                         -> new Composer(null),
          ()
              -> new Composer(new File("")),
          ()
              -> new Composer(bundle, null),
          ()
              -> new Composer(bundle, new Composer.Settings().threads(-1)),
          ()
              -> new Composer(bundle, new Composer.Settings().block(Arrays.asList("a", null))),
          ()
              -> composer.draft(null),
          ()
              -> composer.draft(new Draft.Context().to(null)),
          ()
              -> composer.session(new Draft.Context(), null),
          ()
              -> composer.session(new Draft.Context(), new Session.Options().candidates(-1)),
          ()
              -> composer.forget(null),
          ()
              -> draft.suggest(null),
          ()
              -> draft.accept(null),
          ()
              -> draft.suggest(TEXT, new Draft.Options().threshold(Double.NaN)),
          ()
              -> draft.rank(TEXT, null),
          ()
              -> session.edit(TEXT, null),
          () -> session.press(null), () -> new MailParts(null, ""), () -> new Profile(null));
      calls.forEach(call -> fails(Kind.INPUT, call));
      assert draft.suggest(TEXT).join() != null;
    }
  }
}
