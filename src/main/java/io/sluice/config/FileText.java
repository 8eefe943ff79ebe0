package io.sluice.config;

import io.sluice.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/**
 * Turns a user's file into text: UTF-8, unless a byte order mark names UTF-16 or UTF-32.
 *
 * <p>Bytes that do not decode become U+FFFD, so a comment in another encoding does no harm. Whoever takes a value from
 * the text refuses it if it {@link #isUndecoded}.
 */
public final class FileText {
    /** The end of a sentence that begins with the value's place. */
    public static final String UNDECODED = "has bytes that are not UTF-8. Save the file as UTF-8.";

    static final char REPLACEMENT = '\ufffd';

    private FileText() {}

    /** The exception's message is a sentence without its full stop. */
    public static String read(Path file, int maxBytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, maxBytes);
        } catch (NoSuchFileException e) {
            throw new IOException("It does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException("Permission is denied", e);
        }
    }

    public static String read(InputStream in, int maxBytes) throws IOException {
        byte[] bytes = in.readNBytes(maxBytes + 1);
        if (bytes.length > maxBytes) {
            throw new IOException(
                    "It is larger than the limit of %s (%s bytes)".formatted(Text.bytes(maxBytes), maxBytes));
        }
        // Despite its name, this is the library's reader for any text that may begin with a byte order mark.
        String text =
                IOUtils.toString(XmlStreamReader.builder().setByteArray(bytes).get());
        if (text.indexOf(0) >= 0) {
            throw new IOException("It has NUL bytes, so it is not text. Save it as UTF-8");
        }
        return text;
    }

    public static boolean isUndecoded(String value) {
        return value.indexOf(REPLACEMENT) >= 0;
    }
}
