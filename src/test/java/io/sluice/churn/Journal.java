package io.sluice.churn;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** One file that every member appends to, so its lines are in the order in which messages were processed. */
record Journal(Path file) {
    record Line(Team team, String member, Note note) {}

    void append(Line line) {
        try {
            String text = line.team() + " " + line.member() + " " + line.note() + "\n";
            Files.writeString(file, text, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Line> of(Team team) throws IOException {
        String text = Files.readString(file);
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> line.split(" "))
                .filter(words -> words[0].equals(team.name()))
                .map(words -> new Line(team, words[1], Note.parse(words[2])))
                .toList();
    }

    List<Note> notesOf(Team team) throws IOException {
        return of(team).stream().map(Line::note).toList();
    }
}
