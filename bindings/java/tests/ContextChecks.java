package hosts;

import static hosts.Checks.bar;
import static hosts.Checks.bundle;
import static hosts.Checks.fails;
import static hosts.Checks.file;

import edgecompose.ComposeException.Kind;
import edgecompose.Composer;
import edgecompose.Draft;
import edgecompose.PhraseSet;
import edgecompose.Profile;
import edgecompose.Session;
import java.io.File;
import java.util.Arrays;
import java.util.List;

/** Contexts, and the phrase sets in them. {@link Checks} runs these. */
final class ContextChecks {
  private static final String TYPED = "We sell the Zyl";

  static void unchangedUpdates() {
    try (Composer composer = new Composer(bundle, new Composer.Settings().savesPower(true));
        PhraseSet set = PhraseSet.build(List.of("Zylotrix"), file)) {
      for (Draft.Context context :
          List.of(new Draft.Context().phrases(file), new Draft.Context().phraseSet(set))) {
        try (Session session = composer.session(context)) {
          session.edit(TYPED);
          Session.View shown = session.await();
          long calls = session.getStats().calls;
          assert shown.ghost.text.startsWith("otrix");
          session.update(context);
          assert session.view().equals(shown) && session.await().equals(shown);
          assert session.getStats().calls == calls;
          session.update(context.subject("Prices"));
          session.await();
          assert session.getStats().calls > calls;
        }
      }
    }
  }

  static void changedSets() {
    PhraseSet.build(List.of("Zylotrix"), file).close();
    Draft.Context context = new Draft.Context().phrases(file).onlyPhrases(true);
    try (Composer composer = new Composer(bundle); Draft draft = composer.draft(context)) {
      assert bar(draft, "Zyl").equals("[otrix]");
      try (PhraseSet set = PhraseSet.build(List.of("Zylophant  Max", "Other"), file)) {
        assert set.getSize() == 2 && set.contains("Zylophant Max") && !set.contains("Zylotrix");
        draft.update(context);
        assert bar(draft, "Zyl").equals("[ophant Max]");
        fails(Kind.INPUT, () -> draft.update(context.phraseSet(set)));
        draft.update(context.phrases(null));
      }
      assert bar(draft, "Zyl").equals("[ophant Max]");
      fails(Kind.STATE, () -> draft.update(context));

      // A set that is not finished replaces nothing.
      fails(Kind.INPUT, () -> PhraseSet.build(Arrays.asList("Zylem", null), file));
      draft.update(context.phraseSet(null).phrases(file));
      assert bar(draft, "Zyl").equals("[ophant Max]");
    }
  }

  static void secrets() {
    try (Composer composer = new Composer(bundle); Draft draft = composer.draft();
        Profile profile = new Profile(file)) {
      assert !bar(draft, "See you next w").equals("[]");
      draft.update(
          new Draft.Context().phrases(new File(file, "missing")).field(Draft.Field.SECRET));
      assert bar(draft, "See you next w").equals("[]");
      for (Draft.Field field : List.of(Draft.Field.SECRET, Draft.Field.PRIVATE, Draft.Field.TEXT)) {
        boolean isStored =
            profile.learn("The code is under the mat.", new Draft.Context().field(field));
        assert isStored == (field == Draft.Field.TEXT) && profile.mails().isEmpty() != isStored;
      }
    }
  }
}
