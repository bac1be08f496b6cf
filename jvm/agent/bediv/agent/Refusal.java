package bediv.agent;

/** Something that the user asked for cannot be had. The message is for them. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
        super(message);
    }
}
