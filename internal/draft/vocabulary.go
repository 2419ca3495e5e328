package draft

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// vocabulary is a list of words in lower case, without accents.
type vocabulary []string

// hasWhole matches a word and its plural.
func (v vocabulary) hasWhole(word string) bool {
	return slices.Contains(v, word) || slices.Contains(v, strings.TrimSuffix(word, "s"))
}

// has also lets a long entry start or end a compound, and one in another script lie anywhere in it.
func (v vocabulary) has(word string) bool {
	return v.hasWhole(word) || slices.ContainsFunc(v, func(entry string) bool {
		if entry[0] >= utf8.RuneSelf {
			return strings.Contains(word, entry)
		}
		return len(entry) >= 6 && (strings.HasPrefix(word, entry) || strings.HasSuffix(strings.TrimSuffix(word, "s"), entry))
	})
}

func (v vocabulary) hasAny(words []string) bool { return slices.ContainsFunc(words, v.has) }

func wordList(text string) vocabulary { return strings.Fields(text) }

//nolint:misspell // the words are of several languages
var (
	// idWords say that a column numbers something, and not what.
	idWords = strings.Fields(`id ids no nr num number nummer numero nro code cod codigo codice key ref uuid guid identifier identifiant pk fk sk n 番号 コード 编号`)
	// fillerWords say nothing of what a column or a table holds.
	fillerWords = strings.Fields(`c de del du di da do la value string int str raw hash hashed sha md dim stg tbl src export exports data
		list table all final copy v master dump latest properties traits attributes`)

	personWords = wordList(`customer cust client member contact lead subscriber patient guest person people shopper buyer player donor student
		passenger profile consumer party prospect requester crm cliente kunde kunden kd kdnr mitglied klant klanten lid socio membre adherent abonne
		asiakas kund klient musteri 顧客 会員 客户 会员 고객 회원 клиент покупател`)
	// someoneWords are for a person too, but systems use them for each other's numbers.
	someoneWords = wordList(`user usr uid username login external who benutzer nutzer utilisateur usuario utente gebruiker ユーザ 用户 пользовател`)
	// accountWords and cardWords are for a person in some systems, and for a company or a means of payment in others.
	accountWords = wordList(`account acct konto compte cuenta conta`)
	cardWords    = wordList(`card karte karten carte tarjeta cartao carta kaart カード`)
	loyaltyWords = wordList(`loyalty reward membership clubcard kundenkarte treuekarte bonuskarte fidelite fidelidad fidelidade fedelta klantenkaart`)
	deviceWords  = wordList(`cookie anonymous anon pseudo visitor device browser idfa idfv gaid aaid adid maid advertising install installation
		mac imei ga cid fbp ecid mcid duid hubspotutk utk global distinct gerat geraet besucher appareil visiteur dispositivo visitante 端末`)
	// trackerWords make a device of a user, as in domain_userid.
	trackerWords = wordList(`anonymous anon pseudo domain network cookie device visitor`)
	sessionWords = wordList(`session sid visit sitzung sesion`)
	thingWords   = wordList(`order invoice ticket transaction txn payment charge receipt product item sku variant article campaign event message
		page pageview track case opportunity deal task subscription shipment tracking cart checkout basket booking reservation coupon discount promo
		voucher address plan price category type status group segment tier request trace line refund sale purchase review ad click list
		template version batch job row record note comment flight room course survey form app project workspace tenant role source channel
		bestellung bestell auftrag auftrags rechnung beleg bon artikel commande facture produit pedido factura producto venta compra ordine fattura
		bestelling factuur 注文 商品 订单 заказ`)
	organisationWords = wordList(`store shop company companies organization organisation org supplier vendor merchant warehouse branch location
		terminal register till kiosk household family team brand filiale firma kasse haushalt magasin societe caisse foyer tienda empresa negozio winkel 店舗`)
	// otherPartyWords name somebody else than the person whom a row is about.
	otherPartyWords = wordList(`agent assignee assigned rep owner by cashier clerk employee staff manager operator seller salesperson advisor driver
		author submitter support creator recipient receiver referrer referred referral referee inviter invited gift friend emergency spouse partner parent
		guardian cc bcc to sender shipping ship delivery mitarbeiter verkaufer berater kassierer empfanger vendeur conseiller destinataire parrain
		vendedor agente destinatario 担当`)

	emailWords = wordList(`email mail emailaddress correo courriel epost メール 邮箱 почта`)
	phoneWords = wordList(`phone phonenumber tel telephone telefon telefono telefone telefoon mobile mobil mobiel cell cellphone homephone workphone
		handy msisdn movil celular cellulare portable gsm sms whatsapp rufnummer puhelin 電話 携帯 电话 手机 телефон`)
	ipWords      = wordList(`ip ipaddress ipaddr ipv`)
	countryWords = wordList(`country land pays pais paese 国`)
	// traitWords describe a person, and many people alike.
	traitWords = wordList(`zip zipcode postcode postal plz cp cap cep city region state lat latitude lon lng longitude birth birthday dob age year
		amount total count quantity qty revenue score points balance spent last4 bin fax timestamp time date url 郵便`)

	testName = regexp.MustCompile(`(?i)^(is[_ ]?)?test$`)
	isTrue   = regexp.MustCompile(`(?i)^(true|1)$`)
)
