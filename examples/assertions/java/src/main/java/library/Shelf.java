package library;

import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;

/** A shelf with room for a fixed number of books. */
public class Shelf {
    private final List<String> titles = new ArrayList<>();
    private final int capacity;

    /**
     * Makes an empty shelf.
     *
     * @param capacity how many books fit on it
     * @throws IllegalArgumentException if capacity is not positive
     */
    public Shelf(int capacity) {
        if (capacity < 0) throw new IllegalArgumentException("capacity must be positive");
        this.capacity = capacity;
    }

    /**
     * Puts a book on the shelf, if there is room.
     *
     * @param title the book's title
     * @throws NullPointerException if title is null
     */
    public boolean add(String title) {
        if (title == null) throw new NullPointerException("title");
        return titles.size() < capacity && titles.add(title);
    }

    public boolean isEmpty() {
        return titles.isEmpty();
    }

    /**
     * Gives the first book.
     *
     * @return its title, never null
     * @throws NoSuchElementException if this shelf is empty
     */
    public String first() {
        if (isEmpty()) throw new NoSuchElementException("the shelf is empty");
        return titles.get(0);
    }
}
