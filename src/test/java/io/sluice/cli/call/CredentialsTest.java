package io.sluice.cli.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    @TempDir
    Path directory;

    @Test
    void aValueMeansWhatWasTyped() throws IOException {
        Credentials read = read("# 商城\naccessKey=007\nsecretKey=\"a #secret\"\ntls=True\n");

        assertThat(read.values()).containsEntry("accessKey", "007").containsEntry("secretKey", "a #secret");
        assertThat(read.usesTls()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"secretKey=hunter2 # old", "secretKey=hunter2密", "accessKey=hunter2"})
    void aLineThatIsUnclearIsRefusedWithItsNumberAndWithoutItsValue(String line) {
        assertThatThrownBy(() -> read("accessKey=shop\n" + line))
                .hasMessageContaining("Line 2 ")
                .hasMessageNotContaining("hunter2");
    }

    private Credentials read(String text) throws IOException {
        return Credentials.read(
                Files.write(directory.resolve("file"), text.getBytes("GBK")).toString());
    }
}
