package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import java.io.IOException;
import java.io.InputStream;

/** Where the archive keeps its objects. Any thread may use it; every method may block. */
public interface ObjectStore extends ObjectSource {
    /** It may be read more than once. */
    interface Content {
        InputStream open() throws IOException;
    }

    interface Visitor {
        void visit(ObjectName name) throws IOException;
    }

    /** The object is whole and durable when this returns. After a failure it is whole or absent. */
    void put(ObjectName name, Content content) throws IOException;

    /** Does nothing if the object is not there. */
    void delete(ObjectName name) throws IOException;

    /** Shows the objects that a log of this lineage may delete. The visitor may do that. */
    void list(long lineage, Visitor visitor) throws IOException;

    /** For people. It holds no secret. */
    String location();
}
