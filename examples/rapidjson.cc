/* Fuzzes RapidJSON's parser with the ready JSON generator, and checks each double that it reads
 * against the C library's strtod. This is the harness of `make demo`.
 *
 *     bediv-c++ rapidjson.cc -o rapidjson && ./rapidjson fuzz --time 15s
 *
 * By default RapidJSON allows itself an error of 3 units in the last place, so a small difference
 * would prove nothing. kParseFullPrecisionFlag asks for the nearest double, which strtod gives. */
#include <bediv.h>
#include <rapidjson/reader.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

/* RapidJSON calls this for each value, with the stream just past the value's text. */
class Checker : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Checker>
{
  public:
    Checker(bd_case *c, const char *json, const rapidjson::MemoryStream &stream)
        : c(c), json(json), stream(stream)
    {
    }

    bool Double(double parsed)
    {
        bd_end(c); /* the oracle is not part of the subject */
        const char *text = json + stream.Tell();
        int length = 0;
        for (; text > json && strchr("0123456789+-.eE", text[-1]); text--)
            length++;
        errno = 0;
        double nearest = strtod(text, nullptr);

        /* JSON leaves it to the parser what becomes of a number beyond the range of a double. */
        if (errno != ERANGE && parsed != nearest)
            bd_fail(c, "RapidJSON reads %.*s as %.17g, not %.17g", length, text, parsed, nearest);
        bd_begin(c);
        return true;
    }

  private:
    bd_case *c;
    const char *json;
    const rapidjson::MemoryStream &stream;
};

BD_PROPERTY(rapidjson, c)
{
    bd_slice json = bd_json(c, nullptr);
    bd_input(c, json.data, json.size);

    rapidjson::MemoryStream stream(json.data, json.size);
    Checker checker(c, json.data, stream);
    rapidjson::Reader reader;
    bd_begin(c);
    /* A parser may refuse some well-formed texts, such as 1E+400 or half of a surrogate pair. */
    BD_ASSUME(c, reader.Parse<rapidjson::kParseFullPrecisionFlag>(stream, checker));
}
