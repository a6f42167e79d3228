package edgecompose;

/** Where a tap landed, in the unit of the composer's {@link KeyPlace}s. Immutable. */
public final class Touch {
  public final double x;
  public final double y;

  public Touch(double x, double y) {
    this.x = x;
    this.y = y;
  }
}
