import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/** Debugs Debuggee through JDI, and prints what it sees. Arguments: its source, and the command that runs it. */
public class DebugSession {
    static VirtualMachine vm;
    static EventRequestManager requests;
    static ClassType type;
    static ThreadReference thread;
    static List<String> source;
    static final Deque<Event> EVENTS = new ArrayDeque<>();

    static <T extends Event> T next(Class<T> kind) throws Exception {
        if (EVENTS.isEmpty()) {
            vm.resume();
            EVENTS.addAll(vm.eventQueue().remove());
        }
        T event = kind.cast(EVENTS.remove());
        if (event instanceof LocatableEvent located) thread = located.thread();
        return event;
    }

    /** Runs the program up to the first event of a request, which then ends. */
    static <T extends Event> T once(EventRequest request, Class<T> kind) throws Exception {
        request.enable();
        T event = next(kind);
        requests.deleteEventRequest(request);
        return event;
    }

    static void runTo(String mark) throws Exception {
        int line = 1;
        while (!source.get(line - 1).endsWith("// " + mark)) line++;
        once(requests.createBreakpointRequest(type.locationsOfLine(line).get(0)), BreakpointEvent.class);
    }

    static void scene(String name) throws Exception {
        runTo("mark");
        System.out.println("--- " + name + " " + thread.frame(0).getArgumentValues());
    }

    static void step(int depth) throws Exception {
        once(requests.createStepRequest(thread, StepRequest.STEP_LINE, depth), StepEvent.class);
        show(1);
    }

    static String text(Value value) {
        if (value instanceof ArrayReference array) return array.getValues().toString();
        return value instanceof ObjectReference && !(value instanceof StringReference) ? value.type().name() : "" + value;
    }

    static void show(int frames) throws Exception {
        for (StackFrame frame : thread.frames(0, frames)) {
            StringBuilder line = new StringBuilder(frame.location() + "@" + frame.location().codeIndex());
            for (LocalVariable variable : frame.visibleVariables())
                line.append(" ").append(variable.name()).append("=").append(text(frame.getValue(variable)));
            System.out.println(line + " this=" + text(frame.thisObject()));
        }
    }

    static void set(int depth, String name, Value value) throws Exception {
        thread.frame(depth).setValue(thread.frame(depth).visibleVariableByName(name), value);
    }

    static Method method(String name) { return type.methodsByName(name).get(0); }

    static void stepping() throws Exception {
        step(StepRequest.STEP_OUT);
        for (int i = 0; i < 6; i++) step(StepRequest.STEP_INTO);
        step(StepRequest.STEP_OUT);
        for (int i = 0; i < 4; i++) step(StepRequest.STEP_OVER);
        System.out.println(type.invokeMethod(thread, method("square"), List.of(vm.mirrorOf(12)), 0));
        try {
            type.invokeMethod(thread, method("divide"), List.of(vm.mirrorOf(1), vm.mirrorOf(0)), 0);
        } catch (InvocationException e) {
            System.out.println(text(e.exception()));
        }
    }

    static void compiled() throws Exception {
        runTo("square");
        runTo("square");
        show(3);
        set(0, "value", vm.mirrorOf(30));
        set(1, "label", vm.mirrorOf("changed"));
        runTo("accumulated");
        show(1);
    }

    static void exceptions() throws Exception {
        ExceptionEvent event = once(requests.createExceptionRequest(null, true, true), ExceptionEvent.class);
        System.out.println(text(event.exception()) + " is caught at " + event.catchLocation());
        show(2);
        step(StepRequest.STEP_OVER);
    }

    static void fields() throws Exception {
        Field total = type.fieldByName("total");
        System.out.println(once(requests.createAccessWatchpointRequest(total), AccessWatchpointEvent.class).valueCurrent());
        var change = once(requests.createModificationWatchpointRequest(total), ModificationWatchpointEvent.class);
        System.out.println(change.location() + " " + change.valueToBe() + " " + text(change.object()));
        System.out.println(type.instances(0).size() + " " + vm.instanceCounts(List.of(type))[0]);
    }

    static void frames() throws Exception {
        runTo("locked");
        for (MonitorInfo held : thread.ownedMonitorsAndFrames())
            System.out.println(text(held.monitor()) + " " + held.stackDepth() + " " + held.monitor().owningThread().name());
        set(0, "argument", vm.mirrorOf(20));
        thread.popFrames(thread.frame(0));
        System.out.println(thread.frame(0).location() + " holds " + thread.ownedMonitors().size());
        runTo("locked");
        show(1);
        thread.forceEarlyReturn(vm.mirrorOf(-5));
    }

    static void methods() throws Exception {
        MethodEntryRequest entries = requests.createMethodEntryRequest();
        MethodExitRequest exits = requests.createMethodExitRequest();
        entries.addClassFilter(type);
        exits.addClassFilter(type);
        step(StepRequest.STEP_OUT);
        entries.enable();
        exits.enable();
        for (int i = 0; i < 2; i++) System.out.println("enters " + next(MethodEntryEvent.class).method());
        MethodExitEvent exit = next(MethodExitEvent.class);
        System.out.println("leaves " + exit.method() + " with " + exit.returnValue());
        requests.deleteEventRequests(List.of(entries, exits));
    }

    static void running() throws Exception {
        thread = vm.allThreads().stream().filter(each -> each.name().equals("spinner")).findFirst().get();
        int depth = 0;
        while (!thread.frame(depth).location().method().name().equals("spin")) depth++;
        StackFrame frame = thread.frame(depth);
        System.out.println(text(frame.getValue(frame.visibleVariableByName("kept"))) + " " + thread.status());
        set(depth, "goesOn", vm.mirrorOf(false));
    }

    static void swapping() throws Exception {
        String bytes = Files.readString(Path.of("Debuggee.class"), StandardCharsets.ISO_8859_1);
        vm.redefineClasses(Map.of(type, bytes.replace("before", "after!").getBytes(StandardCharsets.ISO_8859_1)));
        runTo("swapped");
        System.out.println(thread.frame(0).location() + " " + thread.frame(0).location().method().isObsolete());
    }

    static void virtual() throws Exception {
        runTo("virtual");
        System.out.println(ThreadReference.class.getMethod("isVirtual").invoke(thread));
        set(0, "where", vm.mirrorOf("changed in a virtual thread"));
        step(StepRequest.STEP_OVER);
    }

    public static void main(String[] arguments) throws Exception {
        source = Files.readAllLines(Path.of(arguments[0]));
        List<String> command = new ArrayList<>(Arrays.asList(arguments).subList(1, arguments.length));
        command.addAll(List.of("-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", "Debuggee"));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (var output = process.inputReader()) {
            attach(output.readLine().replaceAll(".*: ", ""));
            for (String name : "stepping compiled exceptions fields frames methods running swapping virtual".split(" ")) {
                if (name.equals("virtual") && Runtime.version().feature() < 21) continue;
                scene(name);
                DebugSession.class.getDeclaredMethod(name).invoke(null);
            }
            scene("end");
            next(VMDeathEvent.class);
            output.lines().forEach(System.out::println);
            System.out.println("exit code " + process.waitFor());
        } finally {
            process.destroyForcibly();
        }
    }

    static void attach(String port) throws Exception {
        var connector = Bootstrap.virtualMachineManager().attachingConnectors().stream()
                .filter(each -> each.transport().name().equals("dt_socket")).findFirst().get();
        var settings = connector.defaultArguments();
        settings.get("hostname").setValue("127.0.0.1");
        settings.get("port").setValue(port);
        vm = connector.attach(settings);
        requests = vm.eventRequestManager();
        vm.eventQueue().remove();
        ClassPrepareRequest prepared = requests.createClassPrepareRequest();
        prepared.addClassFilter("Debuggee");
        type = (ClassType) once(prepared, ClassPrepareEvent.class).referenceType();
    }
}
