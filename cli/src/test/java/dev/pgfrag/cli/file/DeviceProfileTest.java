package dev.pgfrag.cli.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgfrag.advisor.scan.Device;
import dev.pgfrag.storage.text.TextFile;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceProfileTest {
    private static final Device DEVICE = new Device("d.yml", 62.5, 30, 59_000, 2859, 1.25, 128 << 10);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "iops: 59000",
                "iops:59000",
                "iops :\t059000.0",
                "\t  iops:\u00A059000",
                "iops: 59000# fio: \033",
                "---\n iops: 59000\n --- "
            })
    void readsALineHoweverItIsSpaced(String line) throws IOException {
        assertThat(parse("iops: 59000", line)).isEqualTo(DEVICE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            profile: 1    | profile: 2     | :2: this pgfrag reads device profiles of version 1, not '2'
            pgfrag_device | other          | : not a device profile
            iops: 59000   | iops: 59,000   | :5: iops must be a number from 1 to 1000000000, not '59,000'
            iops: 59000   | iops: 0        | :5: iops must be a number from 1 to
            iops: 59000   | ""             | :2: the profile has no iops
            iops: 59000   | iops:          | :5: the profile has no iops
            iops: 59000   | latency_us: 1  | :5: latency_us is repeated; join it with the one on line 3
            iops: 59000   | ipos: 1        | :5: unknown setting 'ipos'; did you mean iops?
            iops: 59000   | iops 1         | :5: not valid YAML
            """)
    void namesTheLineOfAMistake(String good, String bad, String message) {
        assertThatThrownBy(() -> parse(good, bad)).hasMessageStartingWith("d.yml" + message);
    }

    private static Device parse(String old, String replacement) throws IOException {
        return DeviceProfile.parse(
                new TextFile("d.yml", DeviceProfile.format(DEVICE).replace(old, replacement)));
    }
}
