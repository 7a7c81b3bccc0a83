package library;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class ShelfTest {
    @Test
    void keepsBooksInOrder() {
        Shelf shelf = new Shelf(2);
        shelf.add("Emma");
        shelf.add("Persuasion");
        String title = shelf.first();
        assertEquals("Emma", title);
    }
}
