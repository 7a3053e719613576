// javac picks an overload from the static type of the argument; the VM picks an override from the receiver's class.
//
// prints with -Xint: Host greets an animal, Child greets an animal, Child greets a dog
// prints with -Xjit: Host greets an animal, Child greets an animal, Child greets a dog
// prints with -Xjit:count=20: Host greets an animal, Child greets an animal, Child greets a dog
// prints with -Xjit:count=0: Host greets an animal, Child greets an animal, Child greets a dog
package dispatch;

public class OverloadsAndOverrides {
    static class Animal {}

    static class Dog extends Animal {}

    static class Host {
        String greet(Animal guest) {
            return "Host greets an animal";
        }

        String greet(Dog guest) {
            return "Host greets a dog";
        }
    }

    static class Child extends Host {
        @Override
        String greet(Animal guest) {
            return "Child greets an animal";
        }

        @Override
        String greet(Dog guest) {
            return "Child greets a dog";
        }
    }

    public static void main(String[] args) {
        Host host = new Host();
        Host child = new Child();
        Animal dog = new Dog();
        System.out.println(String.join(", ", host.greet(dog), child.greet(dog), child.greet((Dog) dog)));
    }
}
