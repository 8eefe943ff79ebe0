package io.sluice.config;

import io.sluice.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The text of a settings file, in whichever encoding it was saved.
 *
 * @param guessedEncoding the encoding, if the file is not Unicode: then only its ASCII is certain
 */
record FileText(String text, Optional<String> guessedEncoding) {
    static final int MAX_BYTES = 1 << 20;

    /** Empty, with a problem added to the findings, if the file cannot be read as text. */
    static Optional<FileText> read(Path file, Findings findings) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("It is larger than the limit of " + Text.bytes(MAX_BYTES));
            }
            FileText decoded = decode(bytes);
            if (decoded.text().indexOf(0) >= 0) {
                throw new IOException("It has NUL bytes, so it is not text. Save it as UTF-8");
            }
            return Optional.of(decoded);
        } catch (IOException e) {
            findings.problem(Source.file(file), "The settings file cannot be read. " + reason(e) + ".");
            return Optional.empty();
        }
    }

    private static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "It does not exist";
        }
        if (failure instanceof AccessDeniedException) {
            return "Permission is denied";
        }
        return Text.escape(String.valueOf(failure.getMessage()));
    }

    private static FileText decode(byte[] bytes) {
        if (startsWith(bytes, 0xFF, 0xFE) || startsWith(bytes, 0xFE, 0xFF)) {
            return new FileText(new String(bytes, StandardCharsets.UTF_16), Optional.empty());
        }
        if (startsWith(bytes, 0xEF, 0xBB) || isValid(bytes, StandardCharsets.UTF_8)) {
            return new FileText(new String(bytes, StandardCharsets.UTF_8), Optional.empty());
        }
        // A trimmed Java runtime may lack GBK. Latin-1 takes any bytes, and leaves the ASCII among them as it is.
        boolean chinese = Charset.isSupported("GBK") && isValid(bytes, Charset.forName("GBK"));
        Charset guess = chinese ? Charset.forName("GBK") : StandardCharsets.ISO_8859_1;
        return new FileText(new String(bytes, guess), Optional.of(guess.name()));
    }

    private static boolean startsWith(byte[] bytes, int first, int second) {
        return bytes.length >= 2 && bytes[0] == (byte) first && bytes[1] == (byte) second;
    }

    private static boolean isValid(byte[] bytes, Charset charset) {
        try {
            charset.newDecoder().decode(ByteBuffer.wrap(bytes));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
