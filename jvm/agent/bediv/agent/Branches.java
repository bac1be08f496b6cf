package bediv.agent;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;

/**
 * Gives a method a counter for its entry, for both arms of each conditional jump, and for each arm
 * of a switch. An arm leads to a landing of its own, which counts and goes on to the old target.
 */
final class Branches extends MethodVisitor {
    static final String PROBE = "bediv/Probe";

    final String name;
    private final int first;
    private final boolean rewrites;

    /** For each counter, a label on its line, or null for the method's first line. */
    private final List<Label> places = new ArrayList<>();
    private final Map<Label, Integer> lines = new HashMap<>();
    private Label lineStart;
    private int firstLine;

    /** `next` may be null. It is an AnalyzerAdapter if new labels need frames. */
    Branches(String name, int first, MethodVisitor next, boolean rewrites) {
        super(Opcodes.ASM9, next);
        this.name = name;
        this.first = first;
        this.rewrites = rewrites;
    }

    int end() {
        return first + places.size();
    }

    void list(StringBuilder out) {
        for (Label place : places) {
            out.append(lines.getOrDefault(place, firstLine)).append('\n');
        }
    }

    @Override
    public void visitCode() {
        super.visitCode();
        count(null);
    }

    @Override
    public void visitLabel(Label label) {
        lines.put(label, lines.getOrDefault(lineStart, firstLine));
        super.visitLabel(label);
    }

    @Override
    public void visitLineNumber(int line, Label start) {
        firstLine = firstLine == 0 ? line : firstLine;
        lineStart = start;
        lines.put(start, line);
        super.visitLineNumber(line, start);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        if (opcode == Opcodes.GOTO || opcode == Opcodes.JSR) {
            super.visitJumpInsn(opcode, target);
        } else if (!rewrites) {
            super.visitJumpInsn(opcode, target);
            count(lineStart);
            count(lineStart);
        } else {
            Label untaken = new Label();
            super.visitJumpInsn(opposite(opcode), untaken);
            Frame frame = frameWithout(0);
            count(lineStart);
            super.visitJumpInsn(Opcodes.GOTO, target);
            land(untaken, frame);
            count(lineStart);
        }
    }

    /** Each test stands beside its opposite in the table of opcodes. */
    private static int opposite(int opcode) {
        return opcode >= Opcodes.IFNULL ? opcode ^ 1 : ((opcode + 1) ^ 1) - 1;
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... targets) {
        Map<Label, Label> landings = new LinkedHashMap<>();
        Frame frame = frameWithout(1);
        super.visitTableSwitchInsn(min, max, divert(landings, otherwise)[0],
                                   divert(landings, targets));
        countArms(landings, otherwise, frame);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] targets) {
        Map<Label, Label> landings = new LinkedHashMap<>();
        Frame frame = frameWithout(1);
        super.visitLookupSwitchInsn(divert(landings, otherwise)[0], keys,
                                    divert(landings, targets));
        countArms(landings, otherwise, frame);
    }

    /** Cases that share their code are one arm. */
    private Label[] divert(Map<Label, Label> landings, Label... targets) {
        Label[] diverted = new Label[targets.length];
        for (int i = 0; i < targets.length; i++) {
            landings.putIfAbsent(targets[i], rewrites ? new Label() : targets[i]);
            diverted[i] = landings.get(targets[i]);
        }
        return diverted;
    }

    /** A default arm may lead past the switch, to a line that says nothing of it. */
    private void countArms(Map<Label, Label> landings, Label otherwise, Frame frame) {
        for (Map.Entry<Label, Label> arm : landings.entrySet()) {
            if (rewrites) {
                land(arm.getValue(), frame);
            }
            count(arm.getKey() == otherwise ? lineStart : arm.getKey());
            if (rewrites) {
                super.visitJumpInsn(Opcodes.GOTO, arm.getKey());
            }
        }
    }

    @Override
    public void visitMaxs(int stack, int locals) {
        super.visitMaxs(stack + 1, locals);
    }

    private void count(Label place) {
        int counter = end();
        places.add(place);
        if (!rewrites) {
            return;
        }
        if (counter <= Short.MAX_VALUE) {
            super.visitIntInsn(Opcodes.SIPUSH, counter);
        } else {
            super.visitLdcInsn(counter);
        }
        super.visitMethodInsn(Opcodes.INVOKESTATIC, PROBE, "hit", "(I)V", false);
    }

    // ---- Frames: the types that the verifier wants to be told at each jump's target ----

    private static final class Frame {
        Object[] locals;
        Object[] stack;
    }

    /** The present one, less some slots of the stack. Null if there are no frames. */
    private Frame frameWithout(int slots) {
        if (!(mv instanceof AnalyzerAdapter) || ((AnalyzerAdapter) mv).locals == null) {
            return null;
        }
        AnalyzerAdapter types = (AnalyzerAdapter) mv;
        Frame frame = new Frame();
        frame.locals = values(types.locals);
        frame.stack = values(types.stack.subList(0, types.stack.size() - slots));
        return frame;
    }

    /** A long or a double fills two slots, and is one entry of a frame. */
    private static Object[] values(List<Object> slots) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < slots.size(); i++) {
            Object type = slots.get(i);
            values.add(type);
            i += Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 1 : 0;
        }
        return values.toArray();
    }

    private void land(Label landing, Frame frame) {
        super.visitLabel(landing);
        if (frame != null) {
            super.visitFrame(Opcodes.F_NEW, frame.locals.length, frame.locals, frame.stack.length,
                             frame.stack);
        }
    }
}
